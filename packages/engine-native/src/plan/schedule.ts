/** The third pass: the order of the operations. */
import type { Fused } from "./fuse.js";
import { needsOf, type Operation } from "./operation.js";
import type { Buffer, View } from "./view.js";

/**
 * The graph's own order, which finishes one branch before it starts the next, with two exceptions. What reads
 * more than it writes runs as soon as it can, while its inputs are in the cache: a layer's weight gradient,
 * for one. And updates that nothing reads run last, when nobody needs the old values and they can go in place.
 */
export function schedule(operations: readonly Fused[], updates: ReadonlySet<Buffer>): Operation[] {
  const needed = new Set(operations.flatMap(needsOf));
  const readyAt = new Map<Buffer, number>();
  const timed = operations.map((operation) => {
    const written = operation.writes.map(({ buffer }) => buffer);
    const earliest = needsOf(operation).reduce((time, buffer) => Math.max(time, readyAt.get(buffer) ?? 0), 0);
    const shrinks = scratchSize(operation.writes) < scratchSize(operation.reads);
    const closes =
      written.some((buffer) => updates.has(buffer)) && !written.some((buffer) => needed.has(buffer));
    const time = closes ? Number.MAX_VALUE : Math.max(earliest, shrinks ? 0 : operation.position);
    for (const buffer of written) readyAt.set(buffer, Math.max(time, readyAt.get(buffer) ?? 0));
    return { operation, time };
  });
  // The sort is stable, so an operation stays behind those that it needs.
  return timed.sort((a, b) => a.time - b.time).map(({ operation }) => operation);
}

/** The scratch memory that these views keep alive. */
function scratchSize(views: readonly View[]): number {
  const buffers = [...new Set(views.map(({ buffer }) => buffer))];
  return buffers.reduce((total, { role, size }) => total + (role === "scratch" ? size : 0), 0);
}
