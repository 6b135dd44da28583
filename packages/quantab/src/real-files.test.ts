/** A file as people save it gives the model and the predictions of the clean file. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readTable } from "@quantab/datasets";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type FittedModel, fit } from "./index.js";

const OPTIONS = {
  target: "revenue",
  backbone: { name: "mlp", layers: 1, width: 16 },
  training: { epochs: 2 },
  threads: 1,
};

const ROWS = Array.from({ length: 40 }, (_, i) => ({
  day: new Date(Date.UTC(2024, 0, 1 + 5 * i)),
  zip: ["00501", "10001", "02134"][i % 3],
  city: ["Köln", "Oslo, N"][(i >> 1) % 2],
  units: i % 9 ? (7 * i) % 11 : null,
  price: 1000.25 + 37 * (i % 13),
  member: i % 4 === 0,
  revenue: 1500.5 + 30 * i,
}));

type Spelling = Partial<Record<"number" | "boolean" | "string" | "date", (cell: never) => string>> & {
  gap?: string;
};

/** The rows as delimited text, with each kind of cell in a given spelling. */
function delimited(separator: string, spelling: Spelling = {}): string {
  const spell = (cell: unknown): string => {
    if (cell === null) return spelling.gap ?? "";
    if (cell instanceof Date) return spelling.date?.(cell as never) ?? cell.toISOString().slice(0, 10);
    return spelling[typeof cell as "number"]?.(cell as never) ?? String(cell);
  };
  const quote = (text: string) => (text.includes(separator) ? `"${text}"` : text);
  const lines = [Object.keys(ROWS[0]), ...ROWS.map((row) => Object.values(row).map(spell))];
  return lines.map((cells) => `${cells.map(quote).join(separator)}\n`).join("");
}

const inLocale = (locale: string): Spelling => ({
  number: (cell: number) => cell.toLocaleString(locale),
  date: (cell: Date) => cell.toLocaleDateString(locale, { timeZone: "UTC" }),
});

const folder = mkdtempSync(join(tmpdir(), "quantab-"));
const saved = (name: string, content: string | Buffer): string => {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
};
let clean: FittedModel;
let expected: number[];
beforeAll(async () => {
  clean = await fit(ROWS, OPTIONS);
  expected = clean.predict(ROWS);
});
afterAll(() => rmSync(folder, { recursive: true }));

test.each([
  ["clean.csv", delimited(",")],
  ["unicode-text.txt", Buffer.from(`\ufeff${delimited("\t")}`, "utf16le")],
  ["german.csv", `\ufeff${delimited(";", inLocale("de-DE")).replaceAll("\n", "\r\n")}`],
  ["french.csv", delimited(";", inLocale("fr-FR"))],
  ["american.csv", delimited(",", { ...inLocale("en-US"), boolean: (cell) => (cell ? "Yes" : "No") })],
  [
    "report.csv",
    `Sales report,,\n\n${delimited(",", { gap: "N/A" }).replace("\n2024-02", "\n,,,\n\n2024-02")}`,
  ],
  [
    "shouting.csv",
    delimited(",", {
      string: (cell: string) => `${cell} `,
      date: (cell: Date) => cell.toUTCString(),
    }).toUpperCase(),
  ],
  ["rows.json", JSON.stringify(ROWS)],
  ["rows.jsonl", ROWS.map((row) => JSON.stringify(row)).join("\n")],
])("%s trains the same model, and is predicted the same", async (name, content) => {
  const path = saved(name, content);
  expect(new Set(expected).size).toBe(ROWS.length);
  expect((await fit(path, OPTIONS)).predict(ROWS)).toEqual(expected);
  expect(clean.predict((await readTable(path)).table)).toEqual(expected);
});

test.each(["sales.xlsx", "sales-snappy.parquet"])("%s is predicted as its rows are", async (name) => {
  const { table } = await readTable(
    fileURLToPath(new URL(`../../datasets/src/fixtures/${name}`, import.meta.url)),
  );
  // What tools/oracles/data.py writes.
  const rows = [
    { day: new Date("2024-01-31"), zip: "00501", city: "Köln", units: 3n, price: 1234.5, member: true },
    { day: new Date("2024-02-01T10:00Z"), zip: "10001", city: null, units: null, price: 0.25, member: false },
    { day: null, zip: "02134", city: "Oslo, N", units: -2n, price: null, member: null },
  ];
  expect(clean.predict(table)).toEqual(clean.predict(rows));
});

test("the command line predicts from standard input", async () => {
  const model = join(folder, "model.quantab");
  await clean.save(model);
  const executable = fileURLToPath(new URL("../bin/quantab.js", import.meta.url));
  const input = delimited(";", inLocale("de-DE"));
  const { stdout, stderr, status } = spawnSync(process.execPath, [executable, "predict", model, "-"], {
    input,
    encoding: "utf8",
  });
  expect(status, stderr).toBe(0);
  expect(stdout.trim().split("\n").slice(1).map(Number)).toEqual(
    expected.map((value) => expect.closeTo(value, 2)),
  );
});

test("dates that could put the day or the month first are refused, with the cell", async () => {
  const rows = ROWS.map((row, i) => ({ ...row, day: `0${1 + (i % 9)}/02/2024` }));
  await expect(fit(rows, OPTIONS)).rejects.toThrow(
    /"day" does not show whether the day .* row 1 holds "01\/02\/2024"/,
  );
});

test("a lone row's 1.037, which its file does not settle, is read by the range of training", async () => {
  const path = saved("lone.csv", "day;zip;city;units;price;member\n06.01.2024;10001;Köln;7;1.037;no\n");
  const { table } = await readTable(path);
  expect(clean.predict(table)).toEqual(clean.predict([{ ...ROWS[1], price: 1037 }]));
});
