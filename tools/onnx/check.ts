/**
 * Exports each table's model, and measures how far ONNX Runtime's answers lie from `predict`, in Node and in Python.
 *
 *     pnpm tool tools/onnx/check.ts TABLES MODELS [TABLE…] [--rows 200] [--python PATH]…
 *
 * TABLES/NAME has `test.csv`, and MODELS has `NAME.quantab`. `.ci/setup-onnxruntime.sh` installs the runtime for Node,
 * and each Python needs `onnx` and `onnxruntime`. Numbers count in deviations of the test targets.
 */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import {
  type Column,
  createGenerator,
  deviation,
  isQuantabError,
  selectRows,
  type Table,
} from "@quantab/core";
import { readTable } from "@quantab/datasets";
import { toOnnx } from "@quantab/onnx";
import { findColumn, readNumbers } from "@quantab/preprocessing";
import { loadModel, type Model } from "quantab";
import { answersOf, differences, feedsOf } from "../../packages/onnx/src/fixtures/compare.js";
import { runOnnx } from "../../packages/onnx/src/fixtures/runtime.js";

const LEVELS = [0.05, 0.5, 0.95];
const TOLERANCE = 1e-4;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rows: { type: "string", default: "200" },
    python: { type: "string", multiple: true, default: [] },
  },
});
const [tables, models, ...chosen] = positionals;

/** A sample of the rows, and then the same with a tenth of the cells blank and a tenth of the labels new. */
function probesOf(model: Model, table: Table): Table {
  const generator = createGenerator("onnx");
  const sample = generator.permutation(table.rows).slice(0, Number(flags.rows));
  const probes = selectRows(table, Int32Array.of(...sample, ...sample));
  const feeds = feedsOf(model, probes);
  const isSpoilt = (row: number): boolean => row >= sample.length && generator.uniform() < 0.1;
  const columns = model.schema.columns.map(({ name, kind }): Column => {
    const cells = feeds[name];
    if (cells instanceof Float64Array)
      return {
        name,
        kind: kind as "number",
        values: cells.map((value, row) => (isSpoilt(row) ? NaN : value)),
      };
    const levels = cells.map((label, row) => (isSpoilt(row) ? "" : isSpoilt(row) ? "never seen" : label));
    return { name, kind: "text", levels, codes: Int32Array.from(levels.keys()) };
  });
  return { rows: probes.rows, columns };
}

async function check(name: string, folder: string): Promise<number> {
  const file = readFileSync(join(models, `${name}.quantab`));
  const model = loadModel(file);
  const levels = model.classes ? undefined : LEVELS;
  const { bytes } = toOnnx(file, { quantiles: levels });
  const { table } = await readTable(join(tables, name, "test.csv"));
  const targets = model.classes
    ? undefined
    : readNumbers(findColumn(table, model.target, "target"), "target");
  const unit = targets ? deviation(targets.filter(Number.isFinite)) : 1;
  const probes = probesOf(model, table);
  const [feeds, expected] = [feedsOf(model, probes), await answersOf(model, probes, levels)];

  const [graph, inputs] = [join(folder, "model.onnx"), join(folder, "inputs.json")];
  writeFileSync(graph, bytes);
  writeFileSync(
    inputs,
    JSON.stringify(feeds, (_, cells) => (cells instanceof Float64Array ? [...cells] : cells)),
  );
  const runs = [{ runtime: "Node", outputs: (await runOnnx(bytes, feeds))[0] }];
  for (const python of flags.python) {
    const args = [join(import.meta.dirname, "run.py"), graph, inputs];
    runs.push(JSON.parse(execFileSync(python, args, { encoding: "utf8", maxBuffer: Infinity })));
  }
  console.log(
    `${name}: ${probes.rows} rows, ${(file.length / 1e6).toFixed(1)} MB to ${(bytes.length / 1e6).toFixed(1)} MB`,
  );
  const all = runs.flatMap(({ runtime, outputs }) => {
    const found = Object.entries(differences(expected, outputs));
    console.log(
      `  ${runtime}: ${found.map(([output, worst]) => `${output} ${(worst / unit).toExponential(1)}`).join(", ")}`,
    );
    return found.map(([, worst]) => worst / unit);
  });
  return Math.max(...all);
}

const folder = mkdtempSync(join(tmpdir(), "quantab-onnx-"));
const stored = readdirSync(models).flatMap((file) =>
  file.endsWith(".quantab") ? basename(file, ".quantab") : [],
);
let worst = 0;
try {
  for (const name of chosen.length > 0 ? chosen : stored) {
    const own = await check(name, folder).catch((error) => {
      if (!isQuantabError(error) || error.code !== "not_exportable") throw error;
      console.log(`${name}: ${error.message}`);
      return 0;
    });
    worst = Math.max(worst, own);
  }
} finally {
  rmSync(folder, { recursive: true });
}
console.log(`The worst difference is ${worst.toExponential(1)}, and ${TOLERANCE} is allowed.`);
process.exitCode = worst <= TOLERANCE ? 0 : 1;
