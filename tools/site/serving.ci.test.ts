import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { fit } from "quantab";
import { expect, onTestFinished, test } from "vitest";
import { knownClasses } from "../../packages/quantab/src/fixtures/known-classes.js";
import { emptyFolder } from "../checks/fixtures/shell.js";
import { browse } from "./fixtures/browser.js";

test("Chromium serves a classifier from @quantab/model with the answers of Node", async () => {
  const { rows } = knownClasses(300, 1);
  const model = await fit(rows, { target: "y", backbone: { name: "mlp", layers: 1, width: 16 } });
  const folder = emptyFolder();
  writeFileSync(join(folder, "index.html"), '<script src="bundle.js"></script>');
  writeFileSync(join(folder, "model.quantab"), model.toBytes());
  await build({
    stdin: { contents: 'export { loadModel } from "@quantab/model";', resolveDir: import.meta.dirname },
    outfile: join(folder, "bundle.js"),
    globalName: "quantab",
    conditions: ["quantab-source"],
    bundle: true,
  });
  const { browser, origin, close } = await browse(folder);
  onTestFinished(close);
  const page = await browser.newPage();
  await page.goto(origin);

  const answers = await page.evaluate(async (rows) => {
    const served = quantab.loadModel(await (await fetch("model.quantab")).arrayBuffer());
    return [served.labels(rows), served.sets(rows, 0.9), served.probabilities(rows).flat()];
  }, rows);
  const probabilities = model.probabilities(rows).flatMap((row) => row.map((p) => expect.closeTo(p, 6)));
  expect(answers).toEqual([model.labels(rows), model.sets(rows, 0.9), probabilities]);
});
