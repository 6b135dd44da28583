import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fixture, scratchFolder } from "./fixtures/tables.js";
import { formatRecords, type RecordFormat, readChunksKeeping } from "./internal.js";

/** The lines, without a header, that the named columns of a file are copied to. */
async function copy(content: string | Buffer, names: string, format: RecordFormat = "csv") {
  const [path, keep] = [join(scratchFolder(), "data"), names.split(",")];
  writeFileSync(path, content);
  async function* batches() {
    for await (const { kept } of readChunksKeeping(path, keep, [], {})) yield kept;
  }
  let text = "";
  for await (const part of formatRecords(format, keep, batches())) text += part;
  return text.split("\n").slice(format === "csv" ? 1 : 0, -1);
}

test.each([
  ["CSV", "Title\nn,o,Long ID\n1.50,x,900719925474099201\n\n-1E3,y\n"],
  ["JSON", '[{"n": 1.50, "long_id": 900719925474099201}, {"n": -1E3}]'],
  ["JSON Lines", '{"n": 1.50, "long_id": 900719925474099201}\n{"N": -1E3, "long_id": null}'],
  ["JSON columns", '{"n": [1.50, -1E3], "long_id": [900719925474099201, null]}'],
  ["JSON arrays", '[["n", "long_id"], [1.50, 900719925474099201], [], [-1E3, null]]'],
])("copies the numbers of %s as they were written", async (_, content) => {
  expect(await copy(content, "long_id,n")).toEqual(["900719925474099201,1.50", ",-1E3"]);
});

test("JSON stays JSON, and what JSON lacks becomes text", async () => {
  const row = '{"a": {"b": 1.50}, "c": [1.0, {"d": "2"}], "e": true, "f": NaN, "g": "007"}';
  expect(await copy(row, "a.b,c,e,f,g", "jsonl")).toEqual([
    '{"a.b":1.50,"c":[1.0,{"d":"2"}],"e":true,"f":"NaN","g":"007"}',
  ]);
});

// Both are what tools/oracles/formats.py writes.
test("copies Parquet with all its digits", async () => {
  expect(await copy(fixture("types.parquet"), "id,price,item.size.cm,ratio,day,at")).toEqual([
    "900719925474099201,1.50,2.5,0.1,2024-01-31,2024-01-31T10:00:00.123456",
    "-900719925474099202,-0.05,,,,2024-01-31T00:00:00",
    ",3.00,,2,,",
  ]);
});

test("copies xlsx with the zeros that it shows", async () => {
  expect(await copy(fixture("types.xlsx"), "at,clock,took,code,price,note")).toEqual([
    '2024-01-31T10:30:00,3:03:51,27:00:01.500,007,1.50," NA "',
    "2024-02-01,0:00:00,0:02:00,1234,0.125,#DIV/0!",
  ]);
});

test("copies the rows of every chunk", async () => {
  const ids = Array.from({ length: 4000 }, (_, row) => `0${row}`);
  const lines = ids.map((id) => `${id}${",1".repeat(99)}\n`);
  const header = Array.from({ length: 100 }, (_, column) => `c${column}`);
  expect(await copy(`${header}\n${lines.join("")}`, "c0")).toEqual(ids);
});

test("writes amounts with their sign, and nothing that a spreadsheet would run", async () => {
  const amounts = ["-1.50", "+4917012", "-1e-5", "-12 %", "-$5", "-1:30", "-"];
  const formulas = ["=A1", "@x", "-1+2", "-e1", "+SUM(A1)", "-1|x"];
  const rows = JSON.stringify([...amounts, ...formulas].map((a) => ({ a })));
  expect(await copy(rows, "a")).toEqual([...amounts, ...formulas.map((text) => `"'${text}"`)]);
});

test.each([
  ["JSON", '[{"a": 1}]'],
  ["JSON Lines", '{"a": 1}\n{"a": 2}\n'],
  ["Parquet", fixture("types.parquet")],
  ["xlsx", fixture("types.xlsx")],
])("refuses a column that %s lacks", async (_, content) => {
  await expect(copy(content, "b")).rejects.toThrow('there is no column "b"');
});
