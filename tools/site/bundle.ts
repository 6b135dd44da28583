/** The playground as static files, which any web server can serve from any path. */
import { copyFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { ROOT } from "../release/workspace.js";

const SOURCE = join(ROOT, "tools/site/playground");
const DETECTOR = "jschardet.js";

export async function buildPlayground(out: string): Promise<void> {
  await build({
    entryPoints: ["main.ts", "worker.ts", "style.css"].map((name) => join(SOURCE, name)),
    outdir: out,
    conditions: ["quantab-source"],
    platform: "browser",
    format: "iife",
    target: "es2023",
    bundle: true,
    minify: true,
    // The detector of encodings is twice the size of all else, so only a file that needs it fetches it.
    alias: { jschardet: `./${DETECTOR}` },
    external: [`./${DETECTOR}`],
  });
  await build({
    stdin: { contents: 'export { detect } from "jschardet";', resolveDir: join(ROOT, "packages/datasets") },
    outfile: join(out, DETECTOR),
    format: "esm",
    bundle: true,
    minify: true,
  });
  const { resolve } = createRequire(import.meta.url);
  const copied = [
    join(SOURCE, "index.html"),
    join(SOURCE, "icon.svg"),
    join(ROOT, "node_modules/vega-datasets/data/penguins.json"),
    ...["", "-simd"].map((kind) =>
      resolve(`@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm${kind}.wasm`),
    ),
  ];
  for (const file of copied) copyFileSync(file, join(out, basename(file)));
}
