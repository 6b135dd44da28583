/** No command loses a file, or succeeds with half of its output. */
import { execFile } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { gunzipSync } from "node:zlib";
import { readModel } from "@quantab/model/internal";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { writeModel } from "../../../model/src/file.js";
import { main } from "./main.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const cwd = mkdtempSync(join(tmpdir(), "quantab-"));
const at = (name) => join(cwd, name);
afterAll(() => rmSync(cwd, { recursive: true }));

const TABLE = `size,age,colour,kind,y\n${Array.from({ length: 200 }, (_, i) => `${i / 100},1,red,small,${i % 7}\n`).join("")}`;

beforeAll(() => {
  const released = (name) => here(`../fixtures/released/0.1.0/${name}.quantab`);
  copyFileSync(released("mlp"), at("model"));
  const foundation = readModel(readFileSync(released("tabicl-regressor")));
  foundation.state.checkpoint.path = at("w-regressor.ckpt");
  mkdirSync(at("S"));
  mkdirSync(at("plugin"));
  const files = {
    foundation: writeModel(foundation),
    "d.csv": TABLE,
    "val.csv": TABLE,
    "w-regressor.ckpt": "weights",
    "tabicl.json": JSON.stringify({ backbone: { name: "tabicl", checkpoint: at("w-regressor.ckpt") } }),
    "small.json": JSON.stringify({ backbone: { name: "mlp", layers: 1, width: 8 }, training: { epochs: 1 } }),
    "plugin/package.json": "{}",
    "plugin/index.js": "",
    "S/study.sqlite": gunzipSync(readFileSync(here("../../../study/src/fixtures/format-1.sqlite.gz"))),
  };
  for (const [name, data] of Object.entries(files)) writeFileSync(at(name), data);
  symlinkSync("S", at("link-to-S"));
  symlinkSync("d.csv", at("soft.csv"));
  linkSync(at("S/study.sqlite"), at("hard.sqlite"));
});

test.for([
  "report @S --out @S/study.sqlite",
  "report @S --out @hard.sqlite",
  "report @S --out @link-to-S/study.sqlite-wal",
  "export @S --out @S/study.sqlite-journal",
  "export @S --out @S/study.lock",
  "report @model --data @d.csv --out @soft.csv",
  "report @foundation --checkpoint @val.csv --out @val.csv",
  "predict @model @d.csv --plugin @plugin --out @plugin/index.js",
  "predict @foundation @d.csv --out @w-regressor.ckpt",
  "fit @d.csv --target y --val @val.csv --out @val.csv",
  "fit @d.csv --target y --config @small.json --out @small.json",
  "fit @d.csv --target y --config @tabicl.json --out @w-regressor.ckpt",
  "fit @d.csv --target y --backbone tabicl --checkpoint @w-{regressor,classifier}.ckpt --out @w-regressor.ckpt",
  "tune @d.csv --target y --trials 1 --study @S --out @S/study.sqlite",
  "tune @d.csv --target y --trials 1 --study @new --out @new",
  "bench @S/study.reserve --study @S",
])("an output that is an input is refused: %s", async (line, { onTestFinished }) => {
  const stderr = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => stderr.mockRestore());
  expect(await main(line.split(" ").map((word) => word.replace(/^@(.*)/, (_, name) => at(name))))).toBe(2);
  expect(stderr).toHaveBeenCalledWith(expect.stringContaining("it is also an input"));
});

describe.runIf(process.platform === "linux").concurrent("in a shell", () => {
  /** With `limited`, no file may pass 512 bytes: a write is cut short there, as on a full disk. */
  function quantab(line, limited = false) {
    const script = `${limited ? "ulimit -f 1;" : ""} exec "$0" "$1" ${line}`;
    return promisify(execFile)("sh", ["-c", script, process.execPath, here("../../bin/quantab.js")], { cwd })
      .catch((error) => error)
      .then(({ code = 0, stderr }) => [code, stderr]);
  }

  test.for(["predict model - --out d.csv < d.csv", "predict model d.csv >> d.csv"])(
    "%s is refused",
    async (line) => {
      expect(await quantab(line)).toEqual([2, expect.stringContaining("it is also an input")]);
      expect(readFileSync(at("d.csv"), "utf8")).toBe(TABLE);
    },
  );

  test.for(["fit d.csv --target y --config small.json --threads 1", "export S --json", "report S"])(
    "%s keeps the earlier file if the new one does not fit",
    async (line) => {
      const folder = mkdtempSync(at("out-"));
      writeFileSync(join(folder, "file"), "old");
      expect(await quantab(`${line} --out ${folder}/file`, true)).toEqual([
        1,
        expect.stringContaining("file too large"),
      ]);
      expect([readdirSync(folder), readFileSync(join(folder, "file"), "utf8")]).toEqual([["file"], "old"]);
    },
  );

  test.for(["predict model d.csv > cut.csv", "--help > cut.txt"])(
    "%s fails if it is cut short",
    async (line) => {
      expect(await quantab(line, true)).toEqual([
        1,
        expect.stringContaining("Cannot write to standard output"),
      ]);
    },
  );

  test.runIf(existsSync("/dev/full"))("a full device is named as the cause", async () => {
    expect(await quantab("--version > /dev/full")).toEqual([1, expect.stringContaining("no space left")]);
  });
});
