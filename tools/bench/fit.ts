/** The same step inside a whole `fit`, with its shuffles, validation and snapshots. */
import type { Engine } from "@quantab/tensor/internal";
import { fit } from "quantab";
import type { Case } from "./cases.js";
import { drawRows } from "./table.js";

/** For each epoch but the first, which compiles: its milliseconds divided by its steps. */
export async function timeFit(
  example: Case,
  engine: Engine,
  { steps, validationRows, epochs }: { steps: number; validationRows: number; epochs: number },
): Promise<number[]> {
  const { config } = example;
  const ends: number[] = [];
  await fit(drawRows(example, steps * Number(config.training.batchSize), 0), {
    ...config,
    training: { ...config.training, epochs: epochs + 1, earlyStopping: false },
    target: "y",
    validation: drawRows(example, validationRows, 1),
    engine,
    onProgress({ epoch }) {
      if (epoch) ends[epoch - 1] ??= performance.now();
    },
  });
  return ends.slice(1).map((end, i) => (end - ends[i]) / steps);
}
