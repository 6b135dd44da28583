/** `quantab doctor`: which engines work here, on what hardware, and what mends the others. */
import { cpus } from "node:os";
import type { Engine } from "@quantab/tensor/internal";
import type { Command } from "commander";
import type { EngineName } from "../engines.js";
import { aligned, print, printJson } from "./print.js";

type Finding = { readonly name: EngineName } & (
  | { readonly works: true; readonly hardware: string }
  | { readonly works: false; readonly reason: string; readonly remedy: string }
);

export function registerDoctor(program: Command): void {
  program
    .command("doctor")
    .description("say which engines work here, and how to mend the others")
    .option("--json", "print JSON")
    .action(runDoctor);
}

async function runDoctor({ json }: { readonly json?: boolean }): Promise<void> {
  const { ENGINE_NAMES, resolveEngine } = await import("../engines.js");
  const engines: Finding[] = [];
  for (const name of ENGINE_NAMES) engines.push(await examine(name));
  const chosen = (await resolveEngine(undefined)).engine.name;
  const machine = {
    node: process.version,
    platform: `${process.platform}-${process.arch}`,
    processor: cpus()[0]?.model,
  };
  if (json) return printJson({ ...machine, default: chosen, engines });

  const rows = engines.flatMap((finding) =>
    finding.works
      ? [[finding.name, "works", finding.hardware]]
      : [
          [finding.name, "no", finding.reason],
          ["", "", finding.remedy],
        ],
  );
  const heading = [`Node ${machine.node}`, machine.platform, machine.processor].filter(Boolean).join(", ");
  print(heading, "", ...aligned(rows), "", `Without --engine, Quantab uses ${chosen}.`);
}

async function examine(name: EngineName): Promise<Finding> {
  const attempt = await (await import("../engines.js")).tryEngine(name);
  if (!attempt.engine) return { name, works: false, reason: attempt.reason, remedy: attempt.remedy };
  try {
    await multiply(attempt.engine);
    return { name, works: true, hardware: attempt.hardware + (attempt.emulated ? "; it found no GPU" : "") };
  } catch (error) {
    const reason = `It starts, but cannot compute: ${(error as Error).message}`;
    return { name, works: false, reason, remedy: "Update the driver of its device, or use another engine." };
  }
}

/** A library can load and still fail at its first product, as CUDA does with a mismatched driver. */
async function multiply(engine: Engine): Promise<void> {
  const { tensor } = await import("@quantab/tensor");
  const { evaluateOn } = await import("@quantab/tensor/internal");
  const row = tensor([[3, 4]]);
  const [{ data }] = await evaluateOn(engine, [row.matmul(row.transpose())]);
  if (data[0] !== 25) throw new Error(`it makes 3² + 4² come to ${data[0]}.`);
}
