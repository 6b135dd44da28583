/** The playground as static files, which any web server can serve from any path. */
import { copyFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { ROOT } from "../release/workspace.js";

const SOURCE = join(ROOT, "tools/site/playground");

const OPTIONS: BuildOptions = {
  absWorkingDir: SOURCE,
  conditions: ["quantab-source"],
  platform: "browser",
  format: "esm",
  target: "es2023",
  bundle: true,
  minify: true,
};

export async function buildPlayground(out: string): Promise<void> {
  // Apart from the worker, or the two would share chunks, and the page's thread would load all that trains.
  await build({ ...OPTIONS, entryPoints: ["main.ts", "style.css"], outdir: out });
  await build({
    ...OPTIONS,
    entryPoints: { worker: "worker/main.ts" },
    outdir: out,
    // So that TensorFlow.js, the detector of encodings and each format's reader are fetched only when needed.
    splitting: true,
    alias: { "@tensorflow/tfjs-backend-webgpu": "tfjs-backend-webgpu" },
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
