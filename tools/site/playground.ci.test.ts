import { readFileSync } from "node:fs";
import { createGenerator } from "@quantab/core";
import { loadModel } from "@quantab/model";
import { describe, expect, test } from "vitest";
import { BROWSERS } from "./browsers.js";
import { awkward, servePlayground, visitsIn } from "./fixtures/playground.js";

const origin = await servePlayground();

const MARKUP = "<img src=x onerror=alert(1)>";
const FORMULA = "=1+1";

/** `line` gets x, which is uniform from 0 to 10, and y = 3x + 20 + noise of deviation 0.5. */
function csvOf(header, rows, line = (x, y) => [x, y]) {
  const generator = createGenerator(1);
  const lines = Array.from({ length: rows }, (_, row) => {
    const x = generator.uniform(0, 10);
    return line(x.toFixed(2), (3 * x + 20 + 0.5 * generator.normal()).toFixed(2), row, generator).join();
  });
  return `${[header, ...lines].join("\n")}\n`;
}

const typeOf = (column) => `[aria-label="Type of ${column}"]`;
const focused = ({ page }, selector) => page.$eval(selector, (one) => one === document.activeElement);
const figures = async (visitor, list) => (await visitor.texts(`${list} dd`)).map(Number.parseFloat);
const overflow = ({ page }) =>
  page.$eval("html", ({ scrollWidth, clientWidth }) => scrollWidth - clientWidth);

describe.each(BROWSERS)("in %s", (browser) => {
  const visit = visitsIn(browser, origin);

  test("the last column is the target, be it in euros, in percent, with a dash or in words", async () => {
    const visitor = await visit();
    for (const [name, task, spell] of [
      ["euros", "numbers", (y) => `${y} €`],
      ["percent", "numbers", (y) => `${y}%`],
      ["dash", "numbers", (y, row) => (row === 7 ? "-" : y)],
      ["words", "classes", (y) => (y > 35 ? "high" : "low")],
    ]) {
      const text = csvOf(`x,${name}`, 40, (x, y, row) => [x, spell(y, row)]);
      await visitor.open(visitor.file(`${name}.csv`, text));
      const shown = await visitor.page.$$eval("#settings :checked", (all) => all.map(({ text }) => text));
      expect(shown).toEqual([name, `Automatic: ${task}`, "None"]);
      expect(await visitor.page.$("#train:enabled")).not.toBeNull();
    }
  });

  test("a double click trains, without the row of totals; and a change of target drops the model", async () => {
    const visitor = await visit();
    let total = 0;
    const text = csvOf("x,y", 60, (x, y) => {
      total += Number(y);
      return [x, y];
    });
    await visitor.open(visitor.file("totals.csv", `${text},${total.toFixed(2)}\n`));
    await visitor.train(2);
    expect(await visitor.texts("#result .notes li")).toContainEqual(
      expect.stringMatching(/^Left out .* row 61/),
    );
    // The noise is 0.5, and the deviation of y is 30 / √12 = 8.7.
    const [error, baseline] = await figures(visitor, "#scores");
    expect(error).toBeLessThan(1);
    expect(Math.abs(baseline - 8.7)).toBeLessThan(1.5);
    expect(await visitor.texts("#scatter circle")).toHaveLength(60);
    // Shuffling x raises the error to √2 × 8.7, which the total would drown.
    await visitor.page.waitForSelector("#importances li");
    expect(Math.abs(Number((await visitor.texts("#importances b"))[0]) - 12)).toBeLessThan(3);

    await visitor.choose("#target", "x");
    expect(await visitor.texts("dd, svg, .bars li, #download, #predict")).toEqual([]);
    expect(await visitor.page.$("#download[href]")).toBeNull();
  });

  test("a bad cell is named by its own row before training, and the advice leads to controls that mend it", async () => {
    const visitor = await visit();
    const text = csvOf("x,y", 600, (x, y, row) => [row === 499 ? "oops" : x, y]);
    await visitor.open(visitor.file("bad.csv", text));
    expect((await visitor.texts("#error"))[0]).toMatch(/^Column "x" is numeric, but row 500 holds "oops"/);
    expect(await visitor.page.$("#train:enabled")).toBeNull();

    await visitor.page.click('#error [href="#type"]');
    expect(await focused(visitor, typeOf("x"))).toBe(true);
    await visitor.choose(typeOf("x"), "categorical");
    expect(await visitor.texts("#error, .role")).toEqual(["Read as a category", "The target"]);
    expect(await focused(visitor, typeOf("x"))).toBe(true);

    await visitor.choose(typeOf("x"), "");
    await visitor.page.click('#error [href="#gaps"]');
    await visitor.page.keyboard.type("oops\n");
    await visitor.page.waitForSelector("#train:enabled");
    await visitor.page.waitForSelector("main[aria-busy=false]");
    expect(await visitor.texts("#error, .role")).toEqual(["Read as a number", "The target"]);
  });

  test("each type can be set", async () => {
    const visitor = await visit();
    const line = (_, y, row) => [`0${row % 7}`, 20240301 + (row % 28), row % 3, `w${row % 5}`, row % 4, y];
    await visitor.open(visitor.file("types.csv", csvOf("a,b,c,d,e,y", 40, line)));
    const types = { a: "numeric", b: "dates", c: "categorical", d: "text", e: "ignore" };
    for (const [column, type] of Object.entries(types)) await visitor.page.select(typeOf(column), type);
    await visitor.page.waitForSelector("main[aria-busy=false]");
    const read = ["a number", "a date", "a category", "text"].map((kind) => `Read as ${kind}`);
    expect(await visitor.texts(".role")).toEqual([...read, "Ignored", "The target"]);
  });

  test("a wide table with hostile text is shown whole and as text at 320 px, and both downloads are right", async () => {
    const visitor = await visit(320);
    const spare = Array.from({ length: 13 }, (_, i) => `${"a_long_name_".repeat(i)}${i}`);
    const header = [MARKUP, "kind", "same", ...spare, "y"].join();
    const line = (x, y, row, generator) => [
      ...[x, row % 2 ? FORMULA : MARKUP, 1, ...spare.map(() => generator.integer(9))],
      row === 3 ? "" : y,
    ];
    const path = visitor.file(`${MARKUP}.csv`, csvOf(header, 80, line));
    await visitor.open(path);
    await visitor.train();
    const notes = await visitor.texts("#result .notes li");
    expect(notes).toContain('Dropped "same" because it is constant.');
    expect(notes).toContain('Left out 1 row whose target "y" is blank: row 4.');

    await visitor.page.waitForSelector("#importances li");
    expect(await visitor.texts("#importances .more")).toEqual(["Show 3 more columns"]);
    await visitor.page.click("#importances .more");
    const ranked = await visitor.texts("#importances li span");
    expect([ranked[0], ranked.toSorted()]).toEqual([MARKUP, [MARKUP, "kind", ...spare].sort()]);

    await visitor.predict(path);
    expect(await visitor.page.$("main img")).toBeNull();
    expect(await overflow(visitor)).toBe(0);
    const [names, , second] = readFileSync(await visitor.download("#predictions"), "utf8").split("\n");
    expect(names).toBe(`${header},prediction,q0.05,q0.95`);
    const cells = second.split(",");
    expect(cells[1]).toBe(`"'${FORMULA}"`);
    const row = {
      ...Object.fromEntries(header.split(",").map((name, i) => [name, cells[i]])),
      kind: FORMULA,
    };
    const [expected] = loadModel(readFileSync(await visitor.download("#download"))).predict([row]);
    expect(Number(cells.at(-3))).toBeCloseTo(expected, 3);
    expect(Math.abs(expected - (3 * cells[0] + 20))).toBeLessThan(3);
    expect((await figures(visitor, "#tested"))[0]).toBeLessThan(2);

    await visitor.predict(visitor.file("other.csv", "z\n1\n"));
    expect(await visitor.texts("#predict .error, #predictions")).toEqual([
      expect.stringMatching(/^The table lacks the columns/),
    ]);
  });

  test("a sample of classes trains by keyboard alone, and every control has a name", async () => {
    const visitor = await visit(320);
    const { page } = visitor;
    const tabTo = async (selector) => {
      for (let tabs = 0; tabs < 30 && !(await focused(visitor, selector)); tabs++)
        await page.keyboard.press("Tab");
      await page.keyboard.press("Enter");
    };
    await tabTo('[data-target="Species"]');
    await page.waitForSelector("#target:focus");
    await tabTo("#train");
    await page.waitForSelector("#result-heading:focus");
    const [loss, baseline, accuracy] = await figures(visitor, "#scores");
    expect([loss < baseline / 4, accuracy > 95]).toEqual([true, true]);
    expect(await visitor.texts(".confusion [scope=row]")).toEqual(["Adelie", "Chinstrap", "Gentoo"]);
    expect(await overflow(visitor)).toBe(0);
    const unnamed = await page.$$eval(
      "a, button, select, input:not([hidden]), progress",
      (all) =>
        all.filter(
          (one) => !(one.ariaLabel || (one.labels?.length ?? 0) || one.matches("a, button:not(:empty)")),
        ).length,
    );
    expect(unnamed).toBe(0);
  });

  test("a dropped file trains; Cancel leaves no model, and Stop the best so far", async () => {
    const visitor = await visit();
    const { page } = visitor;
    await page.evaluate(
      (text) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "large.csv"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      },
      csvOf("x,y", 5000),
    );
    await page.waitForSelector("#train:enabled");
    await page.select("#preset", "default");
    for (const button of ["#cancel", "#stop"]) {
      await page.click("#train");
      await page.waitForSelector("#curve:not([hidden]) svg");
      await page.click(button);
      if (button === "#stop") break;
      expect(await visitor.texts("#status, #result")).toEqual(["Cancelled."]);
      expect(await focused(visitor, "#train")).toBe(true);
      await expect.poll(() => page.workers().length, { timeout: 20_000 }).toBe(0);
    }
    await page.waitForSelector("#result:not([hidden])");
    expect(await visitor.texts("#result .notes li")).toContainEqual(expect.stringContaining("was stopped"));
  });

  test("reads Parquet, and offers the sheet and the encoding only where they matter", async () => {
    const visitor = await visit();
    await visitor.open(awkward("nested.parquet"));
    expect(await visitor.texts("#error, .sheet, .encoding")).toEqual([]);

    await visitor.open(awkward("hidden-sheet.xlsx"));
    const [visible] = await visitor.texts("#table .status");
    await visitor.choose(
      "#table .sheet",
      await visitor.page.$eval(".sheet :last-child", ({ value }) => value),
    );
    expect(await visitor.texts("#error, .encoding")).toEqual([]);
    expect(await visitor.texts("#table .status")).not.toEqual([visible]);

    await visitor.open(visitor.file("towns.csv", Buffer.from("town,y\nP\xf8erov,1\n", "latin1")));
    expect(await visitor.texts(".sheet, .examples")).toEqual(["Pøerov", "1"]);
    await visitor.choose("#table .encoding", "windows-1250");
    expect(await visitor.texts(".examples")).toEqual(["Přerov", "1"]);
  });
});
