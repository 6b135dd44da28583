import { createGenerator } from "@quantab/core";
import { tableFromRows } from "@quantab/core/rows";
import { conform, inferSchema } from "@quantab/preprocessing";
import { countColumns } from "@quantab/preprocessing/internal";
import { expect, test } from "vitest";
import { driftOfColumns } from "./drift.js";

test.for([30, 300])("after %i training rows, many fresh ones raise an alarm under 5% of the time", (rows) => {
  const generator = createGenerator(rows);
  // Under Zipf's law most labels are rare, so training overrates those that it saw, and misses the rest.
  const draw = (length) =>
    tableFromRows(
      Array.from({ length }, () => ({
        label: `label${Math.floor(2000 ** generator.uniform())}`,
        amount: generator.uniform() < 0.1 ? null : Math.exp(generator.normal()),
      })),
    );
  const fresh = draw(3000);
  const alarms = Array.from({ length: 60 }, () => {
    const train = draw(rows);
    const { schema } = inferSchema(train, { exclude: [], categorical: ["label"] });
    const columns = countColumns(conform(train, schema).table, schema);
    return driftOfColumns(conform(fresh, schema).table, schema, { rows, columns }).some(
      ({ drifted }) => drifted,
    );
  });
  expect(alarms.filter(Boolean).length).toBeLessThan(3);
});
