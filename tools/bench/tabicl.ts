import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const CONTEXT_ROWS = 1000;

/** One pass of TabICL beside the official package, as `tools/foundation/benchmark.ts` measures it. */
export function timeTabicl(
  checkpoint: string,
  { python, threads, turns }: { python: string; threads: number; turns: number },
): { ourMs: number; theirMs: number } {
  const script = fileURLToPath(new URL("../foundation/benchmark.ts", import.meta.url));
  const args = [
    script,
    checkpoint,
    CONTEXT_ROWS,
    "--python",
    python,
    "--threads",
    threads,
    "--rounds",
    turns,
  ];
  const printed = execFileSync(process.execPath, [...process.execArgv, ...args.map(String)], {
    encoding: "utf8",
  });
  const read = (label: string): number => {
    const found = new RegExp(`^${label}: (\\d+) ms`, "m").exec(printed);
    if (!found) throw new Error(`The TabICL benchmark printed no "${label}":\n${printed}`);
    return Number(found[1]);
  };
  return { ourMs: read("first call"), theirMs: read("official") };
}
