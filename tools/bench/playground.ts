/**
 * The preset `fast` in the playground in Chromium, against the command on the same engine in Node, by turns. Each
 * side's time runs from the request to the model, and includes reading the file. It needs `pnpm build`.
 *
 *     pnpm tool tools/bench/playground.ts [--turns 3] [--rows 5000 | --file TABLE --target COLUMN]
 */
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { formatCsv } from "@quantab/datasets";
import { type Browser, connect, defaultArgs } from "puppeteer-core";
import { asRoot, serveFolder } from "../site/browsers.js";
import { buildPlayground } from "../site/bundle.js";
import { Visitor } from "../site/visitor.js";
import { costOf, QUANTAB } from "./command.js";
import { drawRows } from "./table.js";
import { median } from "./turns.js";

const { values } = parseArgs({
  options: {
    turns: { type: "string", default: "3" },
    rows: { type: "string", default: "5000" },
    file: { type: "string" },
    target: { type: "string", default: "y" },
  },
});

/** Runs in the page. A timer that is due all the time shows the longest that the page's thread was away. */
const WATCH = `{
  let last = performance.now();
  globalThis.stallMs = 0;
  setInterval(() => { stallMs = Math.max(stallMs, performance.now() - last); last = performance.now(); }, 4);
}`;

/** Puppeteer would give it a session of its own, which Linux schedules apart from the command that it is timed against. */
async function startChromium(userDataDir: string): Promise<Browser> {
  const args = defaultArgs({ userDataDir, args: [...asRoot(), "--remote-debugging-port=0"] });
  const { stderr } = spawn("chromium", args, { stdio: ["ignore", "ignore", "pipe"] });
  for await (const line of createInterface(stderr)) {
    const [browserWSEndpoint] = /ws:\S+/.exec(line) ?? [];
    if (!browserWSEndpoint) continue;
    return connect({ browserWSEndpoint }).finally(() => stderr.resume());
  }
  throw new Error("Chromium did not start.");
}

const folder = mkdtempSync(join(tmpdir(), "quantab-bench-"));
// By then Chromium has ended, and writes no more to its profile.
process.on("exit", () => rmSync(folder, { recursive: true }));
await buildPlayground(folder);
const [{ origin, close }, browser] = await Promise.all([
  serveFolder(folder),
  startChromium(join(folder, "profile")),
]);
const rows = drawRows({ numeric: 8, cardinalities: [4, 12] }, Number(values.rows), 0);
const csv = formatCsv([
  Object.keys(rows[0]),
  ...rows.map((row) => Object.values(row) as (string | number)[]),
]);
const turns: { page: number; command: number; stallMs: number }[] = [];
try {
  while (turns.length < Number(values.turns)) {
    const visitor = await Visitor.arrive(browser, origin);
    const file = values.file ?? visitor.file("table.csv", csv);
    const flags = ["--target", values.target, "--preset", "fast", "--engine", "wasm"];
    const { seconds: command } = costOf([
      QUANTAB,
      "fit",
      file,
      ...flags,
      "--out",
      join(folder, "model.quantab"),
    ]);

    await visitor.page.evaluate(WATCH);
    await visitor.open(file);
    await visitor.choose("#target", values.target);
    const began = performance.now();
    await visitor.train();
    const page = (performance.now() - began) / 1000;
    await visitor.page.waitForSelector("#importances li");
    await visitor.predict(file);
    turns.push({ page, command, stallMs: (await visitor.page.evaluate("stallMs")) as number });
    await visitor.leave();
  }
  const [page, command] = (["page", "command"] as const).map((side) =>
    median(turns.map((turn) => turn[side])),
  );
  console.table(turns);
  console.log(
    `${await browser.version()}: ${page.toFixed(1)} s. Node ${process.version}: ${command.toFixed(1)} s. Ratio: ${(page / command).toFixed(2)}.`,
    `\nThe longest stall, from opening the table to the predictions: ${Math.max(...turns.map(({ stallMs }) => stallMs)).toFixed(0)} ms.`,
  );
} finally {
  await browser.close();
  await close();
}
