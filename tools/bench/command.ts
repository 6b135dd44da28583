/** Runs Node in a process of its own, as a user would, and says what that took. */
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** The built command line. */
export const QUANTAB = fileURLToPath(new URL("../../packages/quantab/bin/quantab.js", import.meta.url));

const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';

export function secondsOf(args: readonly string[]): number {
  const began = performance.now();
  execFileSync(process.execPath, args);
  return (performance.now() - began) / 1000;
}

export function costOf(args: readonly string[]): { seconds: number; peakMb: number } {
  const began = performance.now();
  const printed = execFileSync(process.execPath, ["--import", REPORT_PEAK, ...args], { stdio: "pipe" });
  const peakKb = Number(printed.toString().trim().split("\n").at(-1));
  return { seconds: (performance.now() - began) / 1000, peakMb: (1024 * peakKb) / 1e6 };
}
