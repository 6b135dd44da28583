/** `quantab analyse`. */
import type { Command } from "commander";

export function registerAnalyse(program: Command): void {
  program
    .command("analyse")
    .description("show what early stopping by uncertainty cohort gains in a study")
    .argument("<study>", 'the folder of a study whose plan has "analysis"')
    .option("--json", "print JSON, with the curves of the uncertainty plots")
    .action(async (folder, flags) => (await import("./cohorts.js")).runAnalyse(folder, flags));
}
