/** The playground as static files, which any web server can serve from any path. */
import { copyFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { ROOT } from "../release/workspace.js";

const SOURCE = join(ROOT, "tools/site/playground");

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
