/** Finds what would break a program that was written against earlier exports. */
import type { Exports } from "./exports.js";
import type { Foreign, Shape, Signature, Structure } from "./shape.js";

/** "out" where the program receives a value, and "in" where it supplies one. */
type Flow = "in" | "out";
/** A shape that is neither a reference nor a union, with the name by which it was reached. */
type Member = { readonly shape: string | Foreign | Structure; readonly name?: string };

const WIDER: Readonly<Record<string, readonly string[]>> = {
  Array: ["ReadonlyArray", "ArrayLike", "Iterable"],
  ReadonlyArray: ["ArrayLike", "Iterable"],
  Map: ["ReadonlyMap"],
  Set: ["ReadonlySet"],
};

/** A program only hands back values of the `libraryMade` types, so they may gain members wherever they stand. */
export function compareExports(before: Exports, after: Exports, libraryMade: readonly string[]): string[] {
  /** A pair that is still being compared counts as sound, which ends the recursion. */
  const known = new Map<Shape, Map<Shape, Partial<Record<Flow, string[]>>>>();

  function compare(old: Shape, now: Shape, flow: Flow): string[] {
    const [olds, nows] = [membersOf(old, before), membersOf(now, after)];
    const [given, taken] = flow === "in" ? [olds, nows] : [nows, olds];
    if (taken.some(({ shape }) => shape === "unknown" || (flow === "out" && shape === "void"))) return [];
    const pair = (a: Member, b: Member): string[] => compareMembers(a, b, flow);
    // Whatever a program could supply or branch on is still there.
    const lost = olds
      .filter((member) => flow === "in" || isVariant(member))
      .flatMap((member) => closest(nows.map((each) => pair(member, each))));
    if (flow === "in" || lost.length > 0) return lost;
    // A result may gain a variant beside others, but may not become, say, undefined.
    const open = (member: Member): boolean =>
      isVariant(member) &&
      olds.filter((each) => isVariant(each) && typeof each.shape === typeof member.shape).length > 1;
    return given
      .filter((member) => !open(member))
      .flatMap((member) => closest(olds.map((each) => pair(each, member))));
  }

  function compareMembers({ shape: old, name }: Member, { shape: now }: Member, asked: Flow): string[] {
    const flow = name && libraryMade.includes(name) ? "out" : asked;
    const mismatch = [
      flow === "in" ? `: no longer takes ${show(old)}` : `: gave ${show(old)}, and now ${show(now)}`,
    ];
    if (typeof old === "string" || typeof now === "string") {
      const [given, taken] = flow === "in" ? [old, now] : [now, old];
      const widened =
        primitiveOf(given) === taken || (flow === "out" && primitiveOf(old) === now && old !== "undefined");
      return old === now || widened
        ? []
        : old === "undefined" && flow === "in"
          ? [": is now required"]
          : mismatch;
    }
    if ("is" in old || "is" in now) {
      if (!("is" in old && "is" in now)) return mismatch;
      const [given, taken] = flow === "in" ? [old, now] : [now, old];
      if (old.is !== now.is && !WIDER[given.is]?.includes(taken.is)) return mismatch;
      if (old.is === now.is && old.of?.length !== now.of?.length) return mismatch;
    }
    const byNew = known.get(old) ?? new Map();
    const found = byNew.get(now) ?? {};
    known.set(old, byNew.set(now, found));
    if (!found[flow]) {
      found[flow] = [];
      found[flow] =
        "is" in old
          ? compareParts(old, now as Foreign, flow)
          : compareStructures(old, now as Structure, flow);
    }
    return found[flow];
  }

  function compareParts({ of: olds = [] }: Foreign, { of: nows = [] }: Foreign, flow: Flow): string[] {
    return olds.slice(0, nows.length).flatMap((part, i) => under("[]", compare(part, nows[i], flow)));
  }

  function compareStructures(old: Structure, now: Structure, flow: Flow): string[] {
    const kept = Object.entries(old.fields ?? {}).flatMap(([name, field]) => {
      const current = now.fields?.[name] ?? now.index;
      return under(`.${name}`, current ? compare(field, current, flow) : [": is gone"]);
    });
    const required = Object.entries(flow === "in" ? (now.fields ?? {}) : {})
      .filter(([name, field]) => !old.fields?.[name] && !isOptional(field, after))
      .map(([name]) => `.${name}: is new, and required`);
    const indexed = old.index
      ? under("[]", now.index ? compare(old.index, now.index, flow) : [": is gone"])
      : [];
    const called = (["calls", "constructs"] as const).flatMap((kind) =>
      (old[kind] ?? []).flatMap((call) =>
        closest((now[kind] ?? []).map((each) => compareCalls(call, each, flow))),
      ),
    );
    return [...kept, ...required, ...indexed, ...called];
  }

  function compareCalls(old: Signature, now: Signature, flow: Flow): string[] {
    const opposite = flow === "in" ? "out" : "in";
    const count = Math.max(old.takes.length, now.takes.length) + (old.rest ? 1 : 0);
    const parameters = Array.from({ length: count }, (_, i) => {
      const [was, is] = [old.takes[i] ?? old.rest, now.takes[i] ?? now.rest];
      // A program's own function may ignore a new argument.
      if (!was) return flow === "in" || isOptional(is, after) ? [] : [": is new, and required"];
      return is ? compare(was, is, opposite) : [": is gone"];
    });
    return [
      ...parameters.flatMap((faults, i) => under(`(argument ${i + 1})`, faults)),
      ...under("()", compare(old.gives, now.gives, flow)),
    ];
  }

  const each = (kind: "values" | "types", check: (old: Shape, now: Shape) => string[]): string[] =>
    Object.entries(before[kind]).flatMap(([key, old]) =>
      under(key, after[kind][key] ? check(old, after[kind][key]) : [": is gone"]),
    );
  return [
    ...each("values", (old, now) => compare(old, now, "out")),
    // A type alone has no direction; the functions that use it give it one.
    ...each("types", (old, now) => closest([compare(old, now, "out"), compare(old, now, "in")])),
  ];
}

function membersOf(shape: Shape, exports: Exports, name?: string): Member[] {
  if (typeof shape === "string") return shape === "never" ? [] : [{ shape }];
  if ("ref" in shape) return membersOf(exports.named[shape.ref], exports, shape.ref.replace(/#\d+$/, ""));
  return "or" in shape ? shape.or.flatMap((part) => membersOf(part, exports, name)) : [{ shape, name }];
}

function isOptional(shape: Shape, exports: Exports): boolean {
  return membersOf(shape, exports).some((member) => member.shape === "undefined");
}

/** What a program tells apart by a name or a tag. */
function isVariant({ shape }: Member): boolean {
  return typeof shape === "string" ? shape.startsWith('"') : "fields" in shape;
}

function primitiveOf(shape: Shape): string | undefined {
  if (shape === "undefined") return "void";
  return typeof shape === "string" && /^["\d-]/.test(shape) ? typeof JSON.parse(shape) : undefined;
}

/** The faults of the candidate that fits best: none if one fits, and else the fewest and deepest. */
function closest(candidates: readonly string[][]): string[] {
  const cost = (faults: string[]): number => (faults[0]?.startsWith(":") ? 1000 : faults.length);
  return candidates.toSorted((a, b) => cost(a) - cost(b))[0] ?? [": is gone"];
}

function under(path: string, faults: readonly string[]): string[] {
  return faults.map((fault) => path + fault);
}

function show(shape: Member["shape"]): string {
  return typeof shape === "string" ? shape : "is" in shape ? shape.is : "an object";
}
