/** Before any command runs: nothing that it writes may be something that it reads. */
import { fileURLToPath } from "node:url";
import { UsageError } from "@quantab/core";
import type { Command } from "commander";
import { checkDistinct, checkOutput, isAmong, statsOf } from "../files.js";
import { locate } from "./plugins.js";

export async function checkOutputsOf(command: Command): Promise<void> {
  const { out, study, plugin = [] } = command.opts<{ out?: string; study?: string; plugin?: string[] }>();
  const stdout = await statsOf(1);
  // What `>` has emptied is lost already; `>>` is still in time.
  const appends = stdout?.isFile() && stdout.size > 0;
  if (out === undefined && study === undefined && !appends) return;

  const { studyFiles } = await import("@quantab/study/internal");
  const named: string[] = command.options
    .filter(({ long, flags }) => long !== "--out" && flags.endsWith("<file>"))
    .flatMap((option) => command.getOptionValue(option.attributeName()) ?? []);
  // A module that is not found is left to its loader, which says why.
  const modules = await Promise.all(
    plugin.map((name) =>
      locate(name)
        .then(fileURLToPath)
        .catch(() => name),
    ),
  );
  const files = [...command.args, ...named, ...modules];
  const own = study === undefined ? [] : studyFiles(study);
  for (const path of own) await checkDistinct(path, files);

  const inputs = [
    ...files,
    ...own,
    ...command.args.flatMap(studyFiles),
    ...(study === undefined ? [] : [study]),
  ];
  if (command.options.some(({ long }) => long === "--checkpoint")) {
    const { checkpointsOf } = await import("./checkpoints.js");
    inputs.push(...(await checkpointsOf(command.args[0], command.opts().checkpoint)));
  }
  // `recalibrate` has read its model whole before it replaces the file.
  const replaceable = command.name() === "recalibrate" ? 1 : 0;
  if (out !== undefined) await checkOutput(out, inputs.slice(replaceable));
  if (stdout && appends && (await isAmong(stdout, inputs))) {
    throw new UsageError("Cannot write to standard output: it is also an input.", { code: "bad_output" });
  }
}
