/** `quantab report`. */
import type { Command } from "commander";
import { addRankFlags } from "./rank.js";

export function registerReport(program: Command): void {
  const command = program
    .command("report")
    .description("write one self-contained HTML page about a study or a model")
    .argument("<source...>", "one model file; or study folders and tables of results, as for rank")
    .requiredOption("--out <file>", "the page to write")
    .option("--title <text>", "the page's heading")
    .option(
      "--data <file>",
      "for a model: rows with the target, for calibration, predictions and importances",
    );
  addRankFlags(command)
    .option("--checkpoint <file>", "a foundation model's weights, if they have moved")
    .action(async (paths, flags) => (await import("./page.js")).runReport(paths, flags));
}
