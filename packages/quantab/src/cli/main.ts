/** Runs the command line, and turns whatever happens into one message and an exit status. */
import { CommanderError } from "commander";
import { createProgram } from "./program.js";
import { guardStdout } from "./stdout.js";

const PLUGIN_NOUNS: readonly unknown[] = ["objective", "backbone", "optimizer", "loader", "plugin"];

/** 0 for success, 1 for a failed run, 2 for a wrong call or bad input. */
export async function main(args: readonly string[]): Promise<number> {
  guardStdout();
  try {
    await createProgram()
      .hook("preAction", async (_, command) => (await import("./outputs.js")).checkOutputsOf(command))
      .parseAsync(args, { from: "user" });
    return Number(process.exitCode ?? 0);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    const { isQuantabError } = await import("@quantab/core");
    if (isQuantabError(error)) {
      const unloaded = error.code === "unknown_name" && PLUGIN_NOUNS.includes(error.details.what);
      process.stderr.write(`error: ${error.message}${unloaded ? " One of your own needs --plugin." : ""}\n`);
      return error.blame === "input" ? 2 : 1;
    }
    // Anything else is a fault of ours or of a plugin, and its stack says where.
    process.stderr.write(`error: ${(error as Error)?.stack ?? error}\n`);
    return 1;
  }
}
