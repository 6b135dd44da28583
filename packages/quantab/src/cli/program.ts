/** The commands and their flags. Each loads its work only when it runs, so that `--help` is quick. */
import { createRequire } from "node:module";
import { Command } from "commander";
import { registerAnalyse } from "./analyse.js";
import { registerDoctor } from "./doctor.js";
import { addFitFlags, addModelFlags, addPluginFlag, level, levels, names, whole } from "./flags.js";
import { addMonitorCommands } from "./monitor-commands.js";
import { registerRank } from "./rank.js";
import { registerReport } from "./report.js";
import { addStudyCommands } from "./study-commands.js";

export function createProgram(): Command {
  const program = new Command("quantab")
    .description("Turns a table into a model of numbers or classes, with calibrated uncertainty.")
    .version(createRequire(import.meta.url)("../../package.json").version)
    .exitOverride();

  addFitFlags(program.command("fit").description("train a model on a table")).action(async (data, flags) =>
    (await import("./fit.js")).runFit(data, flags),
  );

  addModelFlags(program.command("predict").description("write a prediction for each row"))
    .option("--quantiles <levels>", "also write these quantiles, such as 0.05,0.95", levels)
    .option(
      "--sets <level>",
      "for classes: also write the labels that hold the truth at this level, such as 0.9",
      level,
    )
    .option("--contributions", "also write what each column adds to the prediction, and the base")
    .option("--keep <a,b>", "copy these columns, as they were written, in front of the prediction", names)
    .option("--out <file>", "a .csv, .tsv, .json or .jsonl file (default: CSV on standard output)")
    .action(async (model, data, flags) => (await import("./predict.js")).runPredict(model, data, flags));

  addModelFlags(program.command("evaluate").description("score a model on rows that have the target"))
    .option("--by <column>", "also score each group of rows that share a label in this column")
    .option("--json", "print JSON")
    .action(async (model, data, flags) => (await import("./evaluate.js")).runEvaluate(model, data, flags));

  addModelFlags(
    program.command("explain").description("rank the columns by how much the error grows without them"),
  )
    .option("--seed <n>", "decides the shuffles", whole)
    .option("--json", "print JSON")
    .action(async (model, data, flags) => (await import("./evaluate.js")).runExplain(model, data, flags));

  addMonitorCommands(program);

  program
    .command("inspect")
    .description("show a model's columns, members and calibration")
    .argument("<model>", "a model file")
    .option("--checkpoint <file>", "a foundation model's weights, if they have moved")
    .option("--json", "print JSON")
    .action(async (model, flags) => (await import("./inspect.js")).runInspect(model, flags));

  program
    .command("types")
    .description("print a TypeScript declaration of a model's row and labels")
    .argument("<model>", "a model file")
    .action(async (model) => (await import("./types.js")).runTypes(model));

  program
    .command("list")
    .description("describe the objectives, backbones, optimizers and engines")
    .argument("[name]", "show only this plugin")
    .option("--json", "print only the names, as JSON")
    .action(async (name, flags) => (await import("./list.js")).runList(name, flags));

  addStudyCommands(program);
  registerRank(program);
  registerAnalyse(program);
  registerReport(program);
  registerDoctor(program);

  for (const command of program.commands) {
    if (!command.options.some(({ long }) => long === "--plugin")) addPluginFlag(command);
    listChoicesOnMistake(command);
  }
  listChoicesOnMistake(program);
  return program;
}

/** Commander names a mistake; this adds what would have been right. */
function listChoicesOnMistake(command: Command): void {
  command.configureOutput({
    outputError(message, write) {
      const flags = command.options.map(({ long }) => long);
      const commands = command.commands.map((each) => each.name());
      if (message.includes("unknown option")) write(`${message}Choose from ${flags.join(", ")}.\n`);
      else if (message.includes("unknown command")) write(`${message}Choose from ${commands.join(", ")}.\n`);
      else write(message);
    },
  });
}
