import { QuantabError } from "@quantab/core";
import { describeMonotone } from "@quantab/preprocessing/internal";
import { type FittedModel, fit } from "../fit.js";
import { spareCheckpoint } from "./checkpoints.js";
import {
  describeClasses,
  describeColumns,
  describeDropped,
  describeError,
  describeTextModel,
} from "./describe.js";
import { fitOptionsOf } from "./fit-options.js";
import type { FitFlags } from "./flags.js";
import { aligned, figure, print, printWarnings } from "./print.js";
import { showProgress } from "./progress.js";

export async function runFit(data: string, flags: FitFlags): Promise<void> {
  const options = await fitOptionsOf(flags);
  await spareCheckpoint(flags.out, options);
  const progress = showProgress(process.stderr);
  const stop = new AbortController();
  // Until training starts there is nothing to keep, so Ctrl-C ends the process as usual. So does a second one.
  const interrupt = (): void =>
    stop.abort(new QuantabError("Stopped before any model was trained.", { code: "stopped" }));
  let listening = false;
  try {
    const model = await fit(data, {
      ...options,
      signal: stop.signal,
      onProgress(step) {
        if (!listening && step.phase !== "reading") {
          listening = true;
          process.once("SIGINT", interrupt);
        }
        progress.update(step);
      },
    }).finally(progress.end);
    await model.save(flags.out);
    printFit(model, flags.out);
  } finally {
    process.off("SIGINT", interrupt);
  }
}

export function printFit(model: FittedModel, path: string): void {
  const { target, summary, examples, engine, hardware, costs } = model;
  printWarnings(model.warnings);
  const seconds = (performance.now() / 1000).toFixed(1);
  const shown = examples.map(({ target, prediction, low, high }) => [
    target,
    prediction,
    `${figure(low)} to ${figure(high)}`,
  ]);
  const spent = costs.map((cost) => [
    cost.phase,
    cost.passes,
    cost.seconds.toFixed(1),
    Math.ceil(cost.peakBytes / 1e6),
  ]);
  print(
    `Fitted ${JSON.stringify(target)} on ${figure(summary.rows)} rows in ${seconds} s, on the ${engine} engine.`,
    ...(hardware ? [`Its device: ${hardware}.`] : []),
    ...describeClasses(model),
    ...summary.notes,
    ...(spent.length > 0
      ? ["", ...aligned([["phase", "passes", "seconds", "peak MB"], ...spent], "  ")]
      : []),
    "",
    ...describeColumns(model),
    ...describeDropped(model),
    ...describeMonotone(model),
    ...describeTextModel(model),
    "",
    ...describeError(model),
    ...(shown.length > 0
      ? ["", "Some held-out rows:", ...aligned([["actual", "predicted", "90% interval"], ...shown], "  ")]
      : []),
    "",
    `Saved ${path}.`,
  );
}
