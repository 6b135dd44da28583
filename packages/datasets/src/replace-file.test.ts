import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { replaceFile } from "./replace-file.js";

let [folder, path] = ["", ""];
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "quantab-"));
  path = join(folder, "file");
  writeFileSync(path, "old");
});
afterEach(() => rmSync(folder, { recursive: true }));
const contents = () =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]));

async function* parts(error) {
  yield "ne";
  if (error) throw error;
  yield Buffer.from("w");
}

test("a link is followed, and the file keeps its mode", async () => {
  const link = join(folder, "link");
  symlinkSync("file", link);
  chmodSync(path, 0o440);
  await replaceFile(link, parts());
  expect(contents()).toEqual({ file: "new", link: "new" });
  expect([lstatSync(link).isSymbolicLink(), statSync(path).mode & 0o777]).toEqual([true, 0o440]);
});

test("a name of the greatest length can be written, from the middle of a buffer", async () => {
  const name = "n".repeat(255);
  await replaceFile(join(folder, name), new TextEncoder().encode("anew!").subarray(1, 4));
  expect(contents()).toEqual({ file: "old", [name]: "new" });
});

test("an error of the data passes through, and changes nothing", async () => {
  const error = new Error("No more.");
  await expect(replaceFile(path, parts(error))).rejects.toBe(error);
  expect(contents()).toEqual({ file: "old" });
});

test("only an ordinary file is replaced", async () => {
  mkdirSync(join(folder, "inner"));
  await expect(replaceFile(join(folder, "inner"), "new")).rejects.toThrow("no ordinary file");
});

test("Ctrl-C in mid-write ends the process, and changes nothing", async () => {
  const script = `
    import { replaceFile } from ${JSON.stringify(new URL("replace-file.ts", import.meta.url))};
    await replaceFile(process.argv[1], (async function* () {
      yield "ne";
      console.log("begun");
      await new Promise((resolve) => setTimeout(resolve, 60_000));
    })());`;
  const child = spawn(process.execPath, ["--import=tsx", "--input-type=module", "-e", script, path]);
  await once(child.stdout, "data");
  expect(Object.values(contents()).sort()).toEqual(["ne", "old"]);
  child.kill("SIGINT");
  expect(await once(child, "close")).toEqual([null, "SIGINT"]);
  expect(contents()).toEqual({ file: "old" });
});
