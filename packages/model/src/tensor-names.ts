/** A model's tensors are named as paths, such as "part0/member3/backbone/head". */
import type { HostTensors } from "@quantab/core";

type Entry = [name: string, tensor: HostTensors[string]];

export function inFolder(folder: string, tensors: HostTensors): Entry[] {
  return Object.entries(tensors).map(([name, { shape, data }]) => [
    `${folder}/${name}`,
    { shape, data } as Entry[1],
  ]);
}

/** The tensors of each top folder, named from there on. */
export function byFolder(tensors: HostTensors): Map<string, HostTensors> {
  const folders = new Map<string, Record<string, Entry[1]>>();
  for (const [name, value] of Object.entries(tensors)) {
    const [folder, ...rest] = name.split("/");
    const own = folders.get(folder) ?? Object.create(null);
    own[rest.join("/")] = value;
    folders.set(folder, own);
  }
  return folders;
}

/** Further names of tensors that a file holds once, each with the name that it is held under. */
export type Aliases = Readonly<Record<string, string>>;

/** Members that share an array, as all share a column's vocabulary, store it once. */
export function withoutRepeats(all: HostTensors): { tensors: HostTensors; aliases?: Aliases } {
  const firsts = new Map<object, string>();
  const repeats: [alias: string, name: string][] = [];
  const own = Object.entries(all).filter(([name, { shape, data }]) => {
    const first = firsts.get(data);
    if (first === undefined) firsts.set(data, name);
    else if (String(all[first].shape) === String(shape)) repeats.push([name, first]);
    return repeats.at(-1)?.[0] !== name;
  });
  return {
    tensors: Object.fromEntries(own),
    ...(repeats.length > 0 && { aliases: Object.fromEntries(repeats) }),
  };
}

export function withRepeats(tensors: HostTensors, aliases: Aliases = {}): HostTensors {
  const repeats = Object.entries(aliases).map(([alias, name]): Entry => {
    if (!Object.hasOwn(tensors, name)) throw new RangeError(`There is no tensor ${name}.`);
    return [alias, tensors[name]];
  });
  return { ...tensors, ...Object.fromEntries(repeats) };
}
