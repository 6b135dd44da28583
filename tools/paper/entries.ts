/** The entries of a file like tuned.json, and the order in which they are worth running. */
import { createHash } from "node:crypto";
import type { OptionValues, PluginSpec } from "@quantab/core";

/** One published figure, with the configuration that gave it. */
export interface Entry {
  readonly dataset: string;
  readonly rmseMean: number;
  readonly rmseStd: number;
  readonly config: {
    readonly preset: "paper";
    readonly backbone: PluginSpec;
    readonly objective: PluginSpec;
    readonly optimizer: PluginSpec;
    readonly training: OptionValues;
  };
}

/** Changes with the dataset or any setting, so that a resumed run never takes another's result for its own. */
export function keyOf({ dataset, config }: Entry): string {
  return createHash("sha256")
    .update(JSON.stringify([dataset, config]))
    .digest("hex")
    .slice(0, 12);
}

/** A guess for runs that stop by patience. */
const TYPICAL_EPOCHS = 100;
/** Newton-Schulz on a square matrix costs as much as the forward and backward passes of 5 × its width in rows. */
const MUON_ROWS_PER_UNIT = 5;

/** Roughly the multiply-adds of a run on `rows` training rows. It only serves to order entries. */
export function costOf({ config }: Entry, rows: number): number {
  const { backbone, objective, training } = config;
  const read = (options: OptionValues, name: string, otherwise = 0): number =>
    Number(options[name] ?? otherwise);
  const [batch, width, members] = [
    read(training, "batchSize", 256),
    read(backbone, "width"),
    read(backbone, "members", 1),
  ];
  const square = (size: number, passes: number, copies: number): number =>
    size ** 2 * (batch * passes + MUON_ROWS_PER_UNIT * size * copies);
  const head = batch * members * width * (read(objective, "quantiles") + read(objective, "bins") + 1);
  const networks = (backbone.configurations ?? [backbone]) as readonly OptionValues[];
  // TabM's members share their matrices. A first layer is narrow, and counts as a tenth of the others.
  const layer = square(width, members, backbone.name === "tabm" ? 1 : members);
  const body = networks.reduce((total, network) => total + (read(network, "layers") - 0.9) * layer + head, 0);
  // A decoder's block is worth about seven square matrices, over about eight tokens.
  const decoder = 7 * read(objective, "layers") * square(read(objective, "width"), 8, 1);
  return (body + decoder) * (rows / batch) * read(training, "epochs", TYPICAL_EPOCHS);
}

/** Of entries in rising order of cost, the first for each objective and the first for each backbone. */
export function cheapestOf(sorted: readonly Entry[]): Entry[] {
  const isFirst = (entry: Entry, kind: "objective" | "backbone"): boolean =>
    entry === sorted.find((other) => other.config[kind].name === entry.config[kind].name);
  return sorted.filter((entry) => isFirst(entry, "objective") || isFirst(entry, "backbone"));
}
