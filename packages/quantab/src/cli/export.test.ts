/** `export` of a model. What the graphs compute is tested in onnx.ci.test.ts, which needs ONNX Runtime. */
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { toOnnx } from "@quantab/onnx";
import { afterAll, expect, test } from "vitest";
import { readModel, writeModel } from "../../../model/src/file.js";
import { quantab } from "../fixtures/command.js";
import { sales } from "../fixtures/sales.js";
import { fit } from "../index.js";

const folder = mkdtempSync(join(tmpdir(), "quantab-"));
afterAll(() => rmSync(folder, { recursive: true }));
const stored = (name) => fileURLToPath(new URL(`../fixtures/released/${name}.quantab`, import.meta.url));
const [NUMBERS, CLASSES] = [stored("format-2/trees"), stored("format-2/classes")];

test("writes what toOnnx gives, and warns of a level that the calibration cannot support", async () => {
  const out = join(folder, "numbers.onnx");
  const { status, stderr } = await quantab("export", NUMBERS, "--out", out, "--quantiles", "0.00001,0.5");
  expect([status, stderr]).toEqual([0, expect.stringContaining("The quantile at 0.00001 needs")]);
  const { bytes } = toOnnx(readFileSync(NUMBERS), { quantiles: [0.00001, 0.5] });
  expect(Buffer.compare(readFileSync(out), bytes)).toBe(0);
});

test("phrases export under --no-words, which keeps them as labels and drops sentences that all differ", async () => {
  const [makes, bodies] = ["Ash Birch Cedar Elm Fir".split(" "), "van coupe estate saloon".split(" ")];
  const lines = Array.from({ length: 120 }, (_, i) => [
    `${makes[i % 5]} ${bodies[i % 4]}`,
    `it was bought on day ${i} and is still as good as new`,
    i % 7,
    3 * (i % 5) + (i % 7),
  ]);
  const [data, model, out] = ["cars.csv", "cars.quantab", "cars.onnx"].map((name) => join(folder, name));
  writeFileSync(data, ["car,remark,age,price", ...lines].join("\n"));
  const attempt = async (...flags) => {
    await quantab("fit", data, "--target", "price", "--backbone", "linear", "--out", model, ...flags);
    const { columns } = readModel(readFileSync(model)).schema;
    const { status, stderr } = await quantab("export", model, "--out", out);
    return [columns.map(({ kind, text }) => (text ? "words" : kind)), status, stderr];
  };
  expect(await attempt()).toEqual([["words", "text", "number"], 2, expect.stringContaining('"car"')]);
  expect(await attempt("--no-words")).toEqual([["category", "number"], 0, expect.any(String)]);
  expect(await attempt("--no-words", "--text", "remark")).toEqual([
    ["category", "text", "number"],
    2,
    expect.stringContaining('words of "remark",'),
  ]);
});

test("the metadata has the target, and the levels or the classes", () => {
  // In protobuf, an entry is its key as field 1 and its value as field 2, each after its length.
  const entry = (key, value) =>
    `\x0a${String.fromCharCode(key.length)}${key}\x12${String.fromCharCode(value.length)}${value}`;
  const text = (path, options) => Buffer.from(toOnnx(readFileSync(path), options).bytes).toString("latin1");
  const { target, classes } = readModel(readFileSync(CLASSES));
  expect(text(CLASSES).endsWith(entry("classes", JSON.stringify(classes)))).toBe(true);
  const dates = readModel(readFileSync(NUMBERS)).schema.columns.filter(({ kind }) => kind === "date");
  expect(text(NUMBERS).includes(entry("dates", JSON.stringify(dates.map(({ name }) => name))))).toBe(true);
  expect(text(CLASSES).includes(entry("target", target))).toBe(true);
  expect(text(NUMBERS, { quantiles: [0.1, 0.9] }).endsWith(entry("quantiles", "[0.1,0.9]"))).toBe(true);
});

test.for([
  [[stored("format-2/text")], /reads the words of "\w+".*--no-words/],
  [[stored("0.1.0/tabicl-regressor")], /the foundation model "tabicl"/],
  [[stored("0.1.0/samples")], /"draws", which is not loaded.*--plugin/],
  [[CLASSES, "--quantiles", "0.5"], /classes has no quantiles/],
  [[NUMBERS, "--json"], /--json and --list are for a study/],
  [[folder, "--quantiles", "0.5"], /--quantiles is for a model file/],
  [[join(folder, "absent.quantab")], /Cannot read the model/],
  [[fileURLToPath(import.meta.url)], /no Quantab model/],
])("refuses call %# by name, and writes nothing", async ([args, message]) => {
  const out = join(folder, "refused.onnx");
  const { status, stderr } = await quantab("export", ...args, "--out", out);
  expect([status, stderr, existsSync(out)]).toEqual([2, expect.stringMatching(message), false]);
});

test("a model needs --out, and is never its own output", async () => {
  expect((await quantab("export", NUMBERS)).stderr).toContain("--out model.onnx");
  const copy = join(folder, "copy.quantab");
  writeFileSync(copy, readFileSync(NUMBERS));
  expect((await quantab("export", copy, "--out", copy)).stderr).toContain("also an input");
});

test("refuses an outside estimator, a column with an output's name, and a key that only the reader lets pass", () => {
  const contents = readModel(readFileSync(NUMBERS));
  const changed = (changes) => () => toOnnx(writeModel({ ...contents, ...changes }));
  const parts = (change) => changed({ parts: contents.parts.map(change) });
  expect(parts((part) => ({ ...part, estimator: { name: "knn" } }))).toThrow('the outside estimator "knn"');
  const columns = contents.schema.columns.with(0, { ...contents.schema.columns[0], name: "prediction" });
  expect(changed({ schema: { ...contents.schema, columns } })).toThrow('cannot be named "prediction"');
  const later = ({ state, ...part }) => ({
    ...part,
    state: { ...state, encoder: { ...state.encoder, ratios: [] } },
  });
  expect(parts(later)).toThrow('holds "ratios", which the export does not know');
});

test.for(["price", "band"])("the export knows every key that a fit of %s stores today", async (target) => {
  const network = { backbone: { name: "mlp", layers: 1, width: 4 }, training: { epochs: 1 } };
  for (const member of [network, { backbone: { name: "trees", rounds: 5 } }, { backbone: "linear" }]) {
    const model = await fit(sales(60, 0), { target, validation: sales(30, 1), ...member, threads: 1 });
    expect(toOnnx(model.toBytes()).warnings).toEqual([]);
  }
});
