/** The commands that run studies, and their flags. Each loads its work only when it runs. */
import { type Command, InvalidArgumentError, Option } from "commander";
import { addFitFlags, count, levels, names } from "./flags.js";

const STUDY = "the folder that keeps the runs; given again, it resumes";
const QUEUE = "redis://host:port of Redis or Valkey; its password may be in QUANTAB_QUEUE_PASSWORD";

function checkpoint(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, backbone, path] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!path) throw new InvalidArgumentError("Write it like tabpfn=weights.ckpt.");
  return { ...earlier, [backbone]: path };
}

function addRunFlags(command: Command): Command {
  return command
    .option("--engine <name>", "where to compute (default: the fastest that loads)")
    .option("--threads <n>", "runs at once, on one thread each (default: all)", count);
}

export function addStudyCommands(program: Command): void {
  addFitFlags(
    program.command("tune").description("search one model's options for the lowest validation error"),
  )
    .requiredOption("--trials <n>", "how many trials the study is to hold", count)
    .requiredOption("--study <folder>", STUDY)
    .action(async (data, flags) => (await import("./tune.js")).runTune(data, flags));

  addRunFlags(program.command("bench").description("tune and compare methods over datasets and seeds"))
    .argument(
      "<plan>",
      "a JSON file, or a shipped plan: quick, reduced, figure-1 to figure-5, table-1 to table-6, table-11, e5, " +
        "adaptation, learning-rates, ablations, aggregation, validation-labels, context, retrieval, " +
        "retrieval-blocks, columns or composition",
    )
    .option("--study <folder>", STUDY)
    .option("--queue <url>", `hand the runs to workers at ${QUEUE}`)
    .option("--lite", "run only the first split of each dataset")
    .option("--backbones <a,b>", "run only the methods on these backbones", names)
    .option(
      "--checkpoints <backbone=path>",
      "a foundation model's weights; give it once for each",
      checkpoint,
    )
    .option(
      "--dry-run",
      "check the plan and its checkpoints, and count its runs, without reading its datasets",
    )
    .action(async (plan, flags) => (await import("./bench.js")).runBench(plan, flags));

  addRunFlags(program.command("worker").description("train the runs that `bench --queue` hands out"))
    .requiredOption("--queue <url>", QUEUE)
    .option("--lock <seconds>", "if it is silent for this long, its runs go to other workers", count, 30)
    .action(async (flags) => (await import("./worker.js")).runWorkerCommand(flags));

  program
    .command("export")
    .description("write a model as ONNX, or a study's records as CSV or JSON")
    .argument("<source>", "a model file, or a study's folder")
    .addOption(
      new Option("--quantiles <levels>", "for a model: also give these quantiles, such as 0.05,0.95")
        .argParser(levels)
        .conflicts(["list", "json"]),
    )
    .addOption(
      new Option("--list <name>", "which records the CSV holds")
        .choices(["results", "ensembles", "trials", "failures"])
        .default("results"),
    )
    .addOption(new Option("--json", "write the whole study as JSON").conflicts("list"))
    .option("--out <file>", "write here, not to standard output; a model needs it")
    .action(async (source, flags) => (await import("./export.js")).runExport(source, flags));
}
