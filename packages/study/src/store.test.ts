import { chmodSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import Sqlite from "libsql";
import { afterAll, expect, test } from "vitest";
import { runPlan } from "./bench.js";
import { studyToCsv } from "./export.js";
import { newFolder, removeFolders, timeless, toyRequest } from "./fixtures/toy.js";
import { databasePath } from "./folder.js";
import { hashTables } from "./hash.js";
import { parseQueue } from "./queue/address.js";
import { readStudy, studyToJson, writeStudy } from "./store.js";
import { openWriter } from "./writer.js";

afterAll(removeFolders);

/** The toy plan, stopped after 15 runs, as format 1 stored it. Every later release must read and resume it. */
function storedStudy(): string {
  const folder = newFolder();
  writeFileSync(
    databasePath(folder),
    gunzipSync(readFileSync(new URL("fixtures/format-1.sqlite.gz", import.meta.url))),
  );
  return folder;
}

test("a study in format 1 resumes, and ends as a new one does", async () => {
  const [stored, fresh] = [storedStudy(), newFolder()];
  expect((await runPlan(toyRequest(stored))).ran).toBe(25);
  await runPlan(toyRequest(fresh));
  expect(timeless(stored)).toEqual(timeless(fresh));
});

test("the JSON export restores a study", () => {
  const [study, copy] = [readStudy(storedStudy()), newFolder()];
  const exported = JSON.parse(studyToJson(study));
  writeStudy(copy, exported);
  expect([exported.format, readStudy(copy)]).toEqual([1, study]);
});

test("the CSV export has a column for each metric, and keeps a name from running as a formula", () => {
  const study = readStudy(storedStudy());
  const results = [
    { ...study.results[0], method: "=1+1", seconds: 2, validation: { rmse: 3 }, test: { rmse: 4, mae: 5 } },
  ];
  expect(studyToCsv({ ...study, results }, "results").split("\n")).toEqual([
    "dataset,fold,method,backbone,objective,seed,seconds,validation_rmse,test_rmse,test_mae",
    `line,0,"'=1+1",net,plain,0,2,3,4,5`,
    "",
  ]);
  expect(studyToCsv(study, "trials")).toMatch(/^dataset,.*,draws_backbone\.width,draws_objective\.shift\n/);
});

test("a run cannot be stored twice, and a refused change leaves nothing behind", () => {
  const folder = storedStudy();
  const study = readStudy(folder);
  const [result] = study.results;
  expect(() => writeStudy(folder, { results: [{ ...result, seed: 99 }, result] })).toThrow(/UNIQUE/);
  expect(readStudy(folder)).toEqual(study);
});

test("a second writer is refused until the first closes, and a reader is not", () => {
  const folder = storedStudy();
  const first = openWriter(folder);
  expect(() => openWriter(folder)).toThrow("Another process is running the study");
  expect(readStudy(folder).results).toHaveLength(4);
  first.close();
  openWriter(folder).close();
});

test("a reader in mid-read holds up no commit, and goes on seeing its own moment", () => {
  const folder = storedStudy();
  const [result] = readStudy(folder).results;
  const writer = openWriter(folder);
  const reader = new Sqlite(databasePath(folder));
  const count = () => reader.prepare("SELECT * FROM results").all().length;
  reader.exec("BEGIN");
  expect(count()).toBe(4);
  writer.transaction(() => writer.insert("results", [{ ...result, seed: 99 }]));
  writer.close();
  expect([count(), readStudy(folder).results.length]).toEqual([4, 5]);
  reader.exec("COMMIT");
});

test("a study at rest is one file with no log, as format 1 has always been", () => {
  const folder = storedStudy();
  openWriter(folder).close();
  expect(readdirSync(folder).sort()).toEqual(["study.lock", "study.sqlite"]);
  // SQLite's header has 1 here for a rollback journal, and 2 for a write-ahead log.
  expect(readFileSync(databasePath(folder))[18]).toBe(1);
});

test.each([1, 2])("a study with journal %i opens in a read-only folder", (journal) => {
  const folder = storedStudy();
  writeFileSync(databasePath(folder), readFileSync(databasePath(folder)).fill(journal, 18, 20));
  chmodSync(folder, 0o555);
  // No mode holds back root.
  const isRoot = process.geteuid?.() === 0;
  if (isRoot) process.seteuid(65534);
  try {
    expect(readStudy(folder).results).toHaveLength(4);
  } finally {
    if (isRoot) process.seteuid(0);
    chmodSync(folder, 0o755);
  }
});

test.each([
  ["PRAGMA user_version = 2", "is in format 2, and this release reads up to 1"],
  ["PRAGMA application_id = 0", "another program wrote it"],
])("a file that is not ours to read is explained: %s", (change, message) => {
  const folder = storedStudy();
  new Sqlite(databasePath(folder)).exec(change);
  expect(() => readStudy(folder)).toThrow(message);
  expect(() => openWriter(folder)).toThrow(message);
});

test("a missing study, a damaged one and a path that is no folder are explained", () => {
  const folder = newFolder();
  expect(() => readStudy(folder)).toThrow("holds no study");
  writeFileSync(databasePath(folder), "text ".repeat(200));
  expect(() => readStudy(folder)).toThrow("is not a readable study");
  expect(() => openWriter(join(databasePath(folder), "below"))).toThrow("Cannot keep a study in");
});

test("a table's hash tells a gap from a zero, and not one NaN from another", () => {
  const hash = (values: Float64Array) =>
    hashTables([{ rows: 1, columns: [{ name: "x", kind: "number", values }] }]);
  const otherNan = new Float64Array(new BigUint64Array([0xfff8000000000001n]).buffer);
  expect(hash(otherNan)).toBe(hash(Float64Array.of(Number.NaN)));
  expect(hash(otherNan)).not.toBe(hash(Float64Array.of(0)));
});

test("a queue's address is shown without its password", () => {
  expect(parseQueue({ url: "rediss://localhost" }).client.tls).toEqual({ servername: "localhost" });
  expect(parseQueue({ url: "rediss://me:p%40ss@[::1]:7000/2" })).toEqual({
    label: "rediss://[::1]:7000/2",
    client: { host: "::1", port: 7000, db: 2, username: "me", password: "p@ss", tls: {} },
  });
  for (const url of [
    "secret",
    "http://:secret@localhost",
    "redis://me:12/secret@localhost",
    "redis://:secret%@localhost",
  ]) {
    expect(() => parseQueue({ url })).toThrow(/^(?!.*secret)The queue's URL must look like/);
  }
});
