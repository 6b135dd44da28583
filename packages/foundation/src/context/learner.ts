/** A network with a table for its context: preprocessing, views, their caches, and the average over them. */
import {
  createGenerator,
  DataError,
  deviation,
  type Estimate,
  KNOT_LEVELS,
  type Labelled,
  mean,
  QuantabError,
  selectRows,
  type Table,
} from "@quantab/core";
import { type Family, type Pretrained, TEMPERATURE } from "../models/family.js";
import { buildCache, type Cache } from "./cache.js";
import { type Feature, fitFeatures } from "./features.js";
import type { Activations, Runner, Work } from "./runner.js";
import type { Normaliser, Scaler } from "./scalers.js";
import { softmax } from "./softmax.js";
import { drawViews, type View } from "./views.js";

/** Queries go through the network in batches of at most this many cells, and rows. */
const BATCH_CELLS = 2 ** 16;
const BATCH_ROWS = 2048;

/** A sum over views, for some query rows. */
export interface Tally {
  /** Takes in one more view. If the work is cut short, the tally stays as it was. */
  add(runner: Runner, view: View, keepCache: boolean): Work<void>;
  /** The average so far. */
  estimate(): Estimate;
}

export class Learner {
  readonly features: readonly Feature[];
  /** The classes that the context holds, in order. The network sees their positions here. */
  readonly present: readonly number[];
  readonly #family: Family;
  readonly #network: Pretrained;
  readonly #context: Labelled;
  readonly #classes: number;
  readonly #target: { readonly offset: number; readonly scale: number };
  readonly #scalers: Record<Normaliser, Scaler[]> = { none: [], power: [] };
  readonly #caches = new Map<View, Cache>();

  /** Cheap: nothing runs until the first estimate. `classes` is 0 in regression. */
  constructor(family: Family, network: Pretrained, context: Labelled, classes: number) {
    this.#family = family;
    this.#network = network;
    this.#context = context;
    this.#classes = classes;
    this.features = fitFeatures(context.table, family.coding);
    this.present = classes > 0 ? [...new Set(context.targets)].sort((a, b) => a - b) : [];
    // A constant target has a scale of 0, and so is predicted whatever the network says.
    this.#target = { offset: mean(context.targets), scale: deviation(context.targets) };
    if (this.features.length === 0) {
      throw new DataError(`${family.title} needs at least one column besides the target.`, {
        code: "no_features",
      });
    }
    if (!Number.isFinite(this.#target.scale)) {
      throw new DataError("The target is too large to standardise. Divide it by a power of ten.", {
        code: "target_too_large",
      });
    }
  }

  /** How many columns one view has. */
  get viewWidth(): number {
    return Math.min(this.features.length, this.#network.maxColumns);
  }

  views(count: number, seed: number): View[] {
    const sizes = {
      count,
      features: this.features.length,
      classes: this.present.length,
      maxColumns: this.viewWidth,
    };
    return drawViews(sizes, createGenerator(seed).fork("views"));
  }

  /** The average over `views`, of which the first `cached` keep their caches for the next call. */
  *estimate(
    runner: Runner,
    table: Table,
    options: { readonly views: readonly View[]; readonly cached: number; readonly spread: boolean },
  ): Work<Estimate> {
    const tally = this.tally(table, options.spread);
    for (const [position, view] of options.views.entries())
      yield* tally.add(runner, view, position < options.cached);
    return tally.estimate();
  }

  tally(table: Table, spread: boolean): Tally {
    const knots = spread && this.#classes === 0 && this.#network.quantiles ? KNOT_LEVELS : [];
    const width = this.present.length || 1 + knots.length;
    const totals = new Float64Array(table.rows * width);
    let count = 0;
    const summarise = (runner: Runner, view: View, keepCache: boolean): Work<Float64Array> =>
      this.#summarise(runner, view, table, { knots, width, keepCache });
    return {
      *add(runner, view, keepCache) {
        const summaries = yield* summarise(runner, view, keepCache);
        for (let i = 0; i < totals.length; i++) totals[i] += summaries[i];
        count++;
      },
      estimate: () =>
        this.#conclude(
          totals.map((total) => total / count),
          width,
        ),
    };
  }

  /** Gives the caches' memory back to the engine. */
  dispose(): void {
    for (const cache of this.#caches.values()) cache.release();
    this.#caches.clear();
  }

  /** [rows, width] of what is averaged over views: each class's share, or the mean and the knots. */
  *#summarise(
    runner: Runner,
    view: View,
    table: Table,
    { knots, width, keepCache }: { knots: readonly number[]; width: number; keepCache: boolean },
  ): Work<Float64Array> {
    const summaries = new Float64Array(table.rows * width);
    if (table.rows === 0) return summaries;
    const cache =
      this.#caches.get(view) ??
      (yield* buildCache(
        runner,
        this.#network,
        this.cells(this.#context.table, view),
        this.labels(view),
        this.present.length,
      ));
    if (keepCache && !this.#caches.has(view)) this.#caches.set(view, cache);
    try {
      const batch = Math.min(BATCH_ROWS, Math.ceil(BATCH_CELLS / view.columns.length));
      for (let first = 0; first < table.rows; first += batch) {
        const rows = Array.from({ length: Math.min(batch, table.rows - first) }, (_, i) => first + i);
        const outputs = yield* cache.answer(this.cells(selectRows(table, rows), view));
        const stride = outputs.length / rows.length;
        for (const [i, row] of rows.entries()) {
          summaries.set(
            this.#summary(outputs.subarray(i * stride, (i + 1) * stride), view, knots),
            row * width,
          );
        }
      }
    } finally {
      if (this.#caches.get(view) !== cache) cache.release();
    }
    return summaries;
  }

  #summary(outputs: Float32Array, view: View, knots: readonly number[]): ArrayLike<number> {
    if (this.#classes === 0) {
      const quantiles = knots.length > 0 ? this.#network.quantiles?.(outputs, knots) : undefined;
      return [this.#network.mean(outputs), ...(quantiles ?? [])];
    }
    const logits = outputs.map((_, label) => outputs[(label + view.shift) % outputs.length]);
    return this.#family.averages === "logits" ? logits : softmax(logits, TEMPERATURE);
  }

  #conclude(averages: Float64Array, width: number): Estimate {
    if (!averages.every(Number.isFinite)) {
      throw new QuantabError(
        `${this.#family.title} gave numbers that are not finite. Check its checkpoint.`,
        {
          code: "not_finite",
        },
      );
    }
    if (this.#classes === 0) {
      const { offset, scale } = this.#target;
      const scaled = averages.map((value) => offset + scale * value);
      const values = scaled.filter((_, i) => i % width === 0);
      return width === 1 ? { values } : { values, knots: scaled.filter((_, i) => i % width > 0) };
    }
    const rows = averages.length / width;
    const values = new Float64Array(rows * this.#classes);
    for (let row = 0; row < rows; row++) {
      const average = averages.subarray(row * width, (row + 1) * width);
      const shares = this.#family.averages === "logits" ? softmax(average, TEMPERATURE) : average;
      for (const [position, label] of this.present.entries())
        values[row * this.#classes + label] = shares[position];
    }
    return { values };
  }

  /** Targets as the network sees them in a view; by default the context's own. */
  labels({ shift }: View, targets: Float64Array = this.#context.targets): Float32Array {
    const { offset, scale } = this.#target;
    if (this.#classes === 0) return Float32Array.from(targets, (target) => (target - offset) / (scale || 1));
    const shown = new Map(
      this.present.map((label, position) => [label, (position + shift) % this.present.length]),
    );
    return Float32Array.from(targets, (target) => shown.get(target) as number);
  }

  /** A table with the context's columns, as the network sees it in a view. */
  cells(table: Table, { columns, normaliser }: View): Activations {
    const { channels } = this.#network;
    const { fitScaler, flag } = this.#family;
    const scalers = this.#scalers[normaliser];
    const data = new Float32Array(table.rows * columns.length * channels);
    for (const [position, column] of columns.entries()) {
      const { read, categorical } = this.features[column];
      scalers[column] ??= fitScaler(read(this.#context.table), normaliser);
      read(table).forEach((value, row) => {
        const at = (row * columns.length + position) * channels;
        data[at] = scalers[column](value);
        if (flag) data[at + 1] = flag(value, categorical);
      });
    }
    return { shape: [table.rows, columns.length, channels], data };
  }
}
