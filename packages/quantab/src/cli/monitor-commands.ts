/** The commands that look after a model in use. */
import type { Command } from "commander";
import { addModelFlags, names } from "./flags.js";

export function addMonitorCommands(program: Command): void {
  addModelFlags(program.command("drift").description("compare new rows with those that a model learnt from"))
    .option("--ignore <a,b>", "columns that are expected to move, such as the month", names)
    .option("--check", "exit with status 3 if the rows have drifted")
    .option("--out <file>", "also write an HTML page")
    .option("--json", "print JSON")
    .action(async (model, data, flags) => (await import("./monitor.js")).runDrift(model, data, flags));

  addModelFlags(
    program
      .command("recalibrate")
      .description(
        "set a model's bias and intervals, or its probabilities, from recent rows with the target",
      ),
  )
    .requiredOption("--out <model>", "the model file to write, which may be the one that is read")
    .action(async (model, data, flags) => (await import("./monitor.js")).runRecalibrate(model, data, flags));
}
