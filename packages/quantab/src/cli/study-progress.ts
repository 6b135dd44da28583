/** A study's progress on standard error: one live line in a terminal, and a line now and then in a log. */
import type { StudyProgress } from "@quantab/study";
import { figure } from "./print.js";

/** In a log, each wait is a tenth of the time so far, within these bounds. */
const [SHORTEST_WAIT_MS, LONGEST_WAIT_MS] = [5000, 600_000];

export function showStudyProgress(stream: Pick<NodeJS.WriteStream, "write" | "isTTY" | "columns">): {
  update(progress: StudyProgress): void;
  clear(): void;
} {
  let dueMs = 0;
  return {
    update({ done, total, running, remainingMs, bestScore }) {
      const now = performance.now();
      if (!stream.isTTY && now < dueMs) return;
      dueMs = now + Math.min(LONGEST_WAIT_MS, Math.max(SHORTEST_WAIT_MS, now / 10));
      const line = [
        `${figure(done)} of ${figure(total)} runs`,
        done < total && (running > 0 ? `${running} in flight` : "waiting for a worker"),
        bestScore !== undefined && `best validation error ${figure(bestScore)}`,
        remainingMs && `about ${duration(remainingMs)} left`,
      ]
        .filter(Boolean)
        .join(", ");
      stream.write(stream.isTTY ? `\r${line.slice(0, (stream.columns || 80) - 1)}\x1b[K` : `${line}\n`);
    },
    clear() {
      if (stream.isTTY) stream.write("\r\x1b[K");
    },
  };
}

function duration(ms: number): string {
  const units = Object.entries({ days: 86_400_000, hours: 3_600_000, minutes: 60_000 });
  const [unit, size] = units.find(([, length]) => ms >= 2 * length) ?? ["s", 1000];
  return `${figure(Math.max(1, Math.round(ms / size)))} ${unit}`;
}
