/**
 * The second pass: drops dead operations, and joins maps that feed each other element by element.
 *
 * An operation's stage counts the kernels between it and the end of the step, along the longest way. Only
 * operations of one stage are joined, so no cycle can form; and each goes with its latest reader, so what the
 * backward pass alone needs is not computed, stored and fetched again.
 */
import { append, type Operation, writersOf } from "./operation.js";
import { type Buffer, isWhole, type View } from "./view.js";

/** An operation, with the position in the graph of the first instruction that went into it. */
export interface Fused extends Operation {
  readonly position: number;
}

/** The result is in an order that can run. `results` are the buffers that outlive the step. */
export function fuse(operations: readonly Operation[], results: ReadonlySet<Buffer>): Fused[] {
  const writers = writersOf(operations);
  const flows = (writer: Operation, reader: Operation, view: View): boolean =>
    writer.kind === "map" && reader.kind === "map" && isWhole(view) && isWhole(writer.writes[0]);

  const stages = new Map<Operation, number>();
  const raise = (operation: Operation, stage: number): void => {
    stages.set(operation, Math.max(stage, stages.get(operation) ?? 0));
  };
  for (const buffer of results) for (const writer of writers.get(buffer) ?? []) raise(writer, 0);
  for (const reader of operations.toReversed()) {
    const stage = stages.get(reader);
    if (stage === undefined) continue;
    for (const view of reader.reads) {
      for (const writer of writers.get(view.buffer) ?? []) {
        raise(writer, flows(writer, reader, view) ? stage : stage + 1);
      }
    }
    for (const buffer of reader.awaits ?? []) {
      for (const writer of writers.get(buffer) ?? []) raise(writer, stage + 1);
    }
  }

  const groups = new Groups<Operation>();
  const stored = new Set(results);
  const orthogonalising = new Map<string, Operation>();
  for (const reader of operations) {
    const stage = stages.get(reader);
    if (stage === undefined) continue;
    for (const buffer of reader.awaits ?? []) stored.add(buffer);
    for (const { buffer } of reader.reads) {
      const [writer] = writers.get(buffer) ?? [];
      if (writer && stages.get(writer) === stage) groups.join(writer, reader);
      else stored.add(buffer);
    }
    if (reader.kind === "newtonSchulz") {
      // One call for all layers, which lets its kernel give each thread whole matrices.
      const key = `${stage} ${reader.settings}`;
      groups.join(orthogonalising.get(key) ?? reader, reader);
      orthogonalising.set(key, reader);
    }
  }

  const members = new Map<Operation, number[]>();
  operations.forEach((operation, position) => {
    if (stages.has(operation)) append(members, groups.leaderOf(operation), position);
  });
  return [...members]
    .sort(([a], [b]) => (stages.get(b) as number) - (stages.get(a) as number))
    .map(([, positions]) => {
      const group = positions.map((position) => operations[position]);
      return { ...merge(group, stored), position: positions[0] };
    });
}

function merge(group: readonly Operation[], stored: ReadonlySet<Buffer>): Operation {
  if (group.length === 1) return group[0];
  const writes = group.flatMap((member) => member.writes);
  const inside = new Set(writes.map(({ buffer }) => buffer));
  return {
    ...group[0],
    reads: group.flatMap((member) => member.reads).filter(({ buffer }) => !inside.has(buffer)),
    writes: writes.filter(({ buffer }) => stored.has(buffer)),
    awaits: group.flatMap((member) => member.awaits ?? []),
    terms: group.flatMap((member) => member.terms ?? []),
  };
}

/** Disjoint sets. */
class Groups<Item> {
  private readonly parents = new Map<Item, Item>();

  leaderOf(item: Item): Item {
    const path: Item[] = [];
    let leader = item;
    for (let parent = this.parents.get(leader); parent; parent = this.parents.get(leader)) {
      path.push(leader);
      leader = parent;
    }
    for (const passed of path) this.parents.set(passed, leader);
    return leader;
  }

  join(a: Item, b: Item): void {
    const [first, second] = [this.leaderOf(a), this.leaderOf(b)];
    if (first !== second) this.parents.set(second, first);
  }
}
