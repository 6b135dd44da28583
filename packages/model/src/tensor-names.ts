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
