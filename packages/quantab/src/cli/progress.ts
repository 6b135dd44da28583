/** Progress on standard error: a bar in a terminal, and a few plain lines in a pipe. */
import type { Progress } from "@quantab/core";
import { figure } from "./print.js";

export interface ProgressDisplay {
  update(progress: Progress): void;
  /** Clears the bar. */
  end(): void;
}

const BAR = 24;
const REDRAW_MS = 100;

export function showProgress(
  stream: Pick<NodeJS.WriteStream, "write" | "isTTY" | "columns">,
): ProgressDisplay {
  let dueMs = 0;
  let lastPhase = "";
  return {
    update({ phase, fraction, epoch, validationError, elapsedMs, notice }) {
      if (notice) return void stream.write(`${stream.isTTY ? "\r\x1b[K" : ""}${notice}\n`);
      if (phase === lastPhase && elapsedMs < dueMs) return;
      lastPhase = phase;
      // In a pipe each wait is twice the time so far, so even a long fit writes about ten lines.
      dueMs = stream.isTTY ? elapsedMs + REDRAW_MS : Math.max(5000, 2 * elapsedMs);
      const facts = [
        epoch !== undefined && `epoch ${epoch}`,
        validationError !== undefined && `validation error ${figure(validationError)}`,
        `${(elapsedMs / 1000).toFixed(1)} s`,
      ].filter(Boolean);
      if (!stream.isTTY) stream.write(`${phase}: ${facts.join(", ")}\n`);
      else
        stream.write(
          `\r${`${phase} ${bar(fraction, elapsedMs)} ${facts.join("  ")}`.slice(0, (stream.columns || 80) - 1)}\x1b[K`,
        );
    },
    end() {
      if (stream.isTTY) stream.write("\r\x1b[K");
    },
  };
}

/** Where the end is not known, a block travels along the bar. */
function bar(fraction: number | undefined, elapsedMs: number): string {
  const travelled = Math.floor(elapsedMs / REDRAW_MS) % (BAR - 2);
  const filled =
    fraction === undefined
      ? `${"░".repeat(travelled)}███`
      : "█".repeat(Math.round(Math.min(1, fraction) * BAR));
  return filled.padEnd(BAR, "░");
}
