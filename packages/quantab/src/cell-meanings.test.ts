/** From a file or rows, through the schema of a fit, to what a later cell means. Expected values are read off by hand. */
import { selectRows } from "@quantab/core";
import { tableForModel, tableFromRows } from "@quantab/core/rows";
import { parseTable } from "@quantab/datasets";
import { inferTask } from "@quantab/evaluation/tasks/internal";
import { labelled } from "@quantab/model/internal";
import { checkEncoder, checkSchema, conform, fitEncoder } from "@quantab/preprocessing";
import { prepare } from "@quantab/preprocessing/internal";
import { describe, expect, test } from "vitest";

const tableOf = async (source) =>
  typeof source === "string" ? (await parseTable(Buffer.from(source), "data")).table : tableFromRows(source);

/** A CSV file of `cells` in column a, over and over, beside a target. */
const csv = (cells, separator = ",", rows = 24) =>
  [["a", "y"], ...Array.from({ length: rows }, (_, row) => [cells[row % cells.length], row])]
    .map((line) => line.join(separator))
    .join("\n");

function firstCells({ columns: [column] }, schema) {
  if (column.kind !== "text") return [...column.values];
  return [...column.codes].map((code) => (code < 0 ? null : (schema.columns[0].levels[code] ?? "unseen")));
}

/** What a fit makes of the first feature, and `later`, which reads it from a file or from an array of rows. */
async function learn(source, options = {}) {
  const tables = { train: await tableOf(source), validation: options.validation };
  const found = prepare(tables, { target: "y", ...options }, (column) => inferTask(column, options));
  const prepared = { ...found, target: found.task.target, classes: found.task.classes };
  const schema = checkSchema(JSON.parse(JSON.stringify(prepared.schema)));
  const names = schema.columns.map(({ name }) => name);
  const later = async (rows, under = schema) => {
    const given = typeof rows === "string" ? await tableOf(rows) : tableForModel(rows, names);
    const { table, warnings } = conform(given, under);
    return { cells: firstCells(table, under), warnings };
  };
  return { ...prepared, schema, cells: firstCells(prepared.train.table, schema), later };
}

const rowsOf = (...cells) => cells.map((a) => ({ a }));
const AS_LABELS = { categorical: ["a"] };

describe("labels", () => {
  test.each([
    [["3.1", "3.10", "12e3", "120e2"]],
    [["3.10", "3.1", "3.100", "3"]],
    [["250.10", "250.01", "250.1", "v12"]],
    [["0.50", "0.25", "1.10", "1.20"]],
    [["-123456789012345671", "-123456789012345672", "123456789012345671", "123456789012345672"]],
  ])("%j stay apart, in a file, a line and a row", async (labels) => {
    const { cells, later } = await learn(csv(labels), AS_LABELS);
    expect(cells.slice(0, 4)).toEqual(labels);
    for (const label of labels) {
      for (const source of [`a\n${label}`, rowsOf(label)])
        expect(await later(source)).toEqual({ cells: [label], warnings: [] });
    }
  });

  test("stay apart in selected rows, under a decimal comma, and as bigints", async () => {
    const { schema, later } = await learn(csv(["3,1", "3,10"], ";"), AS_LABELS);
    expect((await later(rowsOf("3,10", 3.1))).cells).toEqual(["3.10", "3.1"]);
    const selected = selectRows(await tableOf(csv(["3.1", "3.10"])), [3, 0]);
    expect(firstCells(conform(selected, schema).table, schema)).toEqual(["3.10", "3.1"]);
    const long = await learn(csv(["123456789012345671", "123456789012345672"]));
    expect((await long.later(rowsOf(123456789012345672n))).cells).toEqual(["123456789012345672"]);
  });

  test("match across the ways in which programs write one number", async () => {
    const { later } = await learn(csv(["7.0", "2.50", "1.234", "1.5"]), AS_LABELS);
    expect(await later(rowsOf(7, "7", 2.5, 1.234))).toEqual({
      cells: ["7", "7", "2.50", "1.234"],
      warnings: [],
    });
    expect(await later("a\n7.00\n1.50")).toMatchObject({
      cells: ["7", "1.5"],
      warnings: [{ code: "respelled_category", details: { rows: [2] } }],
    });
    const versions = await learn(csv(["3.1", "3.10", "3.2"]), AS_LABELS);
    expect((await versions.later(rowsOf("3.20"))).cells).toEqual(["unseen"]);
  });

  test.each([
    ["beside blanks", csv(["NA", "", "EMEA"]), "NA"],
    ["among countries", csv(["NA", "ZA", "BW"]), "NA"],
    ["among words, with no blank", csv(["NA", "red", "blue"]), null],
    ["among other spellings of a gap", csv(["NA", "", "null", "red"]), null],
    ["in an export from R", `${csv(["NA", "NY", "TX"])}\nNY,NA`, null],
  ])("NA %s", async (_, file, meaning) => {
    const { cells, later } = await learn(file);
    expect(cells[0]).toBe(meaning);
    for (const source of ["a,b\nNA,1\n,1", rowsOf("NA", null)])
      expect((await later(source)).cells).toEqual([meaning, null]);
  });

  test("keep the first reading in a schema without the mark", async () => {
    const { later } = await learn(csv([1, 2]));
    const levels = ["3.1", "12000", "#REF!", "123456789012345680"];
    const schema = checkSchema({ columns: [{ name: "a", kind: "category", levels }] });
    const { cells } = await later("a\n3.10\n120e2\nNA\n#REF!\n123456789012345678", schema);
    expect(cells).toEqual(["3.1", "12000", null, "#REF!", "123456789012345680"]);
  });
});

describe("gaps", () => {
  test.each([
    "#DIV/0!",
    "#NAME?",
    "#NULL!",
    "#NUM!",
    "#REF!",
    "#VALUE!",
    "#SPILL!",
    "#¡VALOR!",
    "#NV",
    "Err:502",
  ])("%s is one, among numbers and labels", async (error) => {
    expect((await learn(csv([error, 1.5, 2]))).cells.slice(0, 3)).toEqual([NaN, 1.5, 2]);
    expect((await learn(csv([error, "#1", "#FFF"]))).cells.slice(0, 3)).toEqual([null, "#1", "#FFF"]);
  });

  test("a unit with no number is one", async () => {
    const { cells, later } = await learn(csv([" bhp", "74 bhp", "88.5 bhp"]));
    expect(cells.slice(0, 3)).toEqual([NaN, 74, 88.5]);
    expect((await later(rowsOf("BHP", "null bhp"))).cells).toEqual([NaN, NaN]);
    await expect(later(rowsOf("kW"))).rejects.toThrow(/holds "kW".*--gaps/);
  });

  test("a rare second unit is one and a common one makes a category, each with a warning", async () => {
    const mileage = (others) =>
      csv(Array.from({ length: 24 }, (_, i) => `${10 + i} ${i < others ? "km/kg" : "kmpl"}`));
    const rare = await learn(mileage(2));
    expect(rare.cells.slice(0, 3)).toEqual([NaN, NaN, 12]);
    expect(rare.warnings).toMatchObject([{ code: "other_unit", details: { columns: ["a"], rows: [1, 2] } }]);
    const lines = mileage(3).split("\n");
    const common = await learn([...lines, ...lines.slice(1)].join("\n"));
    expect(common.warnings).toMatchObject([
      { code: "mixed_column", details: { rows: [1, 2, 3, 25, 26, 27] } },
    ]);
  });

  test("further spellings hold in features, the target, validation rows and later rows", async () => {
    const validation = await tableOf("a,y\n-999,1\n2,refused");
    const file = `${csv(["-999.0", "refused", 1, 2])}\n1,-999`;
    const fitted = await learn(file, { gaps: ["-999", "Refused"], validation });
    expect([fitted.cells.slice(0, 3), fitted.cells.length]).toEqual([[NaN, NaN, 1], 24]);
    expect([...fitted.validation.targets, ...firstCells(fitted.validation.table, fitted.schema)]).toEqual([
      1,
      NaN,
    ]);
    expect(await fitted.later(rowsOf(-999))).toEqual({ cells: [NaN], warnings: [] });
    const dates = await learn(csv(["2024-01-01", "9999-12-31", "2024-02-01"]), { gaps: ["9999-12-31"] });
    expect((await dates.later(rowsOf(new Date("9999-12-31")))).cells).toEqual([NaN]);
  });
});

describe("numbers", () => {
  test.each([
    [
      ["3:03:51", "0:00:07.5", "-0:01:00", "27:00:00"],
      [11_031, 7.5, -60, 97_200],
    ],
    [
      ["1 days 00:00:01", "-1 days +23:59:00", "PT1H30M", "1:30 PM"],
      [86_401, -60, 5400, 48_600],
    ],
    [
      ["59:12", "1:02:03"],
      [3552, 3723],
    ],
    [
      ["8:30", "17:00"],
      [30_600, 61_200],
    ],
  ])("%j are seconds", async (written, seconds) => {
    const { cells, later } = await learn(csv(written));
    expect(cells.slice(0, seconds.length)).toEqual(seconds);
    expect((await later(rowsOf(written[0]))).cells).toEqual([seconds[0]]);
  });

  test("a column that was learnt as seconds takes durations, and one of small numbers does not", async () => {
    expect((await (await learn(csv([7200, 14_400]))).later("a\n3:03:51")).cells).toEqual([11_031]);
    await expect((await learn(csv([1, 9]))).later("a\n3:03:51")).rejects.toThrow("is numeric");
  });

  test("the decimal mark that another column settled reads a lone 1.234, in a feature and the target", async () => {
    const fitted = await learn(`a;b;y\n${"1;0,5;1\n2.000;1,5;3.000\n".repeat(3)}`, { ignore: ["b"] });
    for (const source of ["a\n1.234", "a;b\n1.234;1", rowsOf("1.234")])
      expect((await fitted.later(source)).cells).toEqual([1234]);
    for (const source of ["a,b\n1.234,0.5", rowsOf(1.234)])
      expect((await fitted.later(source)).cells).toEqual([1.234]);
    for (const source of ["a,y\n1,1.234", [{ a: 1, y: "1.234" }]])
      expect([...labelled(await tableOf(source), fitted).targets]).toEqual([1234]);
  });

  test("a target in percent is a fraction, with a warning, and any finite target is read", async () => {
    const fitted = await learn(`a,y\n${"1,12%\n2,50%\n".repeat(3)}`);
    expect(fitted.train.targets[0]).toBe(0.12);
    expect(fitted.warnings).toMatchObject([
      { code: "target_unit", message: expect.stringContaining("12% is 0.12") },
    ]);
    const extreme = await learn(`a,y\n${"1,1e300\n2,1.5e-300\n".repeat(3)}`);
    expect([...extreme.train.targets.slice(0, 2)]).toEqual([1e300, 1.5e-300]);
  });

  test.each([
    { recipe: "paper" },
    { recipe: "practical", numeric: "quantile" },
    { recipe: "practical", numeric: "robust" },
    { recipe: "practical", numeric: "standard" },
  ] as const)("a feature of any magnitude gives the inputs of an ordinary one under %j", async (options) => {
    const inputsAt = async (exponent) => {
      const { train, schema } = await learn(
        csv(Array.from({ length: 24 }, (_, i) => `${1 + i / 8}e${exponent}`)),
      );
      const { encoder, inputs } = fitEncoder(train.table, train.targets, options);
      checkEncoder(encoder, schema);
      // The paper's noise decides on which side of the outermost landmarks the extremes fall.
      return [...inputs.numeric.slice(1, -1)];
    };
    const ordinary = (await inputsAt(0)).map((input) => expect.closeTo(input, 3));
    for (const exponent of [300, 60, -300]) expect(await inputsAt(exponent)).toEqual(ordinary);
  });
});

test.each([
  ["shuffled and filtered", (row) => (row * 7919) % 5000],
  ["repeated", (row) => row % 12],
])("an unnamed index that is %s is dropped", async (_, index) => {
  const lines = Array.from({ length: 24 }, (_, row) => `${index(row)},${row % 5},${row}`);
  expect((await learn([",a,y", ...lines].join("\n"))).dropped).toMatchObject([{ name: "column 1" }]);
});

describe("a row is read alike in any batch", () => {
  test("an absent key is a gap, with a warning; a header must name the column", async () => {
    const { later } = await learn(csv([1, 2]).replace("a", "weight"));
    for (const source of [[{ wieght: 1 }], '{"wieght": 1}', '[{"wieght": 1}]']) {
      expect(await later(source)).toMatchObject({
        cells: [NaN],
        warnings: [
          {
            message: expect.stringMatching(/"weight".*"wieght"/),
            details: { columns: ["weight"], rows: [1] },
          },
        ],
      });
    }
    await expect(later("wieght\n1")).rejects.toMatchObject({ code: "missing_column" });
  });

  test.each([
    ["marks", csv(["0,5", "9.000,5"], ";"), rowsOf("1.234", "2.5", 3.5), [1234, 2.5, 3.5]],
    [
      "days",
      csv(["15/01/2024", "15/06/2024"]),
      rowsOf("01/02/2024", "02/13/2024"),
      [Date.UTC(2024, 1, 1), Date.UTC(2024, 1, 13)],
    ],
    ["spellings", csv([1, 9]), [{ a: 1, A: 2 }, { A: 3 }, { A: 4, a: 5 }, {}], [1, 3, 5, NaN]],
    ["features that differ in case", `t,T,y\n${"1,2,3\n4,5,6\n".repeat(3)}`, [{ t: 1 }, { T: 2 }], [1, NaN]],
  ])("with other %s", async (_, file, rows, cells) => {
    const { later } = await learn(file);
    expect((await later(rows)).cells).toEqual(cells);
    for (const [i, row] of rows.entries()) expect((await later([row])).cells).toEqual([cells[i]]);
  });
});

test("warnings count a chunk's rows over the whole file", async () => {
  const fitted = await learn(`a,b,c,y\n${"1,x,15/01/2024,1\n2,z,15/06/2024,2\n".repeat(3)}`);
  const chunk = { ...(await tableOf("a,b,c,y\n1,x,,\n99,x,,1\n1,new,,1\n1,x,02/13/2024,1")), firstRow: 100 };
  expect(labelled(chunk, fitted).warnings).toMatchObject(
    ["y", "a", "b", "c"].map((column, i) => ({
      message: expect.stringContaining(`row ${101 + i}`),
      details: { columns: [column], rows: [101 + i], count: 1 },
    })),
  );
});

test("a schema with an unknown key is refused by its name", () => {
  const column = { name: "a", kind: "number", low: 0, high: 1 };
  expect(() => checkSchema({ columns: [column], locale: "de" })).toThrow('holds "locale"');
  expect(() => checkSchema({ columns: [{ ...column, step: 1 }] })).toThrow('holds "step"');
});
