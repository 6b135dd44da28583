import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { cellsOf, scratchFolder } from "../fixtures/tables.js";
import { file, folder } from "../loaders.js";

test("a folder gives its three files, described by info.json or by options", async () => {
  const path = scratchFolder();
  const write = (name: string, content: string) => writeFileSync(join(path, name), content);
  write("train.csv", "shop,y\n1,2\n");
  write("validation.jsonl", '{"shop": 3, "y": 4}\n');
  await expect(folder({ path }).load()).rejects.toThrow('needs the option "target"');
  write("info.json", '{"target": "y", "categorical": ["shop"], "task": "classification", "licence": "MIT"}');
  await expect(folder({ path }).load()).rejects.toThrow("must hold one file such as test.csv");
  write("test.tsv", "shop\ty\n5\t6\n");

  const { train, validation, test: last, ...about } = await folder({ path }).load();
  expect([train, validation, last].map((part) => cellsOf(part).y)).toEqual([[2], [4], [6]]);
  expect(about).toEqual({
    name: basename(path),
    task: "classification",
    target: "y",
    categorical: ["shop"],
    ignore: [],
  });
  expect(await folder({ path, target: "shop", ignore: "a, b" }).load()).toMatchObject({
    target: "shop",
    ignore: ["a", "b"],
  });

  write("info.json", '{"target": 1}');
  await expect(folder({ path }).load()).rejects.toThrow('"target" is missing or of the wrong type');
  await expect(folder({ path: join(path, "none") }).load()).rejects.toThrow("There is no folder");
});

test("a file is split 64, 16 and 20 by its seed, and loses no row", async () => {
  const path = join(scratchFolder(), "counts.csv");
  writeFileSync(path, `y\n${Array.from({ length: 100 }, (_, row) => row).join("\n")}`);
  const parts = async (seed: number) => {
    const dataset = await file({ path, target: "y", seed }).load();
    return [dataset.train, dataset.validation, dataset.test].map((part) => cellsOf(part).y);
  };
  const first = await parts(0);
  expect([first.map((rows) => rows.length), new Set(first.flat()).size]).toEqual([[64, 16, 20], 100]);
  expect(await parts(0)).toEqual(first);
  expect(await parts(1)).not.toEqual(first);
});
