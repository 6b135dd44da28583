/** What a user's bundler takes in for one import. */
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { listPackages, ROOT } from "../release/workspace.js";

/** For a browser, so a `node:` import anywhere fails the build. */
async function bundle(names, specifier) {
  const { outputFiles, metafile } = await build({
    stdin: { contents: `export ${names} from "${specifier}";`, resolveDir: join(ROOT, "tools") },
    absWorkingDir: ROOT,
    conditions: ["quantab-source"],
    platform: "browser",
    format: "esm",
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
    logLevel: "silent",
  });
  const [{ inputs, imports }] = Object.values(metafile.outputs);
  const files = Object.keys(inputs).filter((file) => inputs[file].bytesInOutput > 0);
  return {
    files,
    imports: imports.map(({ path }) => path),
    gzipped: gzipSync(outputFiles[0].contents).length,
  };
}

test("loadModel bundles for a browser in under 80 kB gzipped, with nothing left to import", async () => {
  const { gzipped, imports } = await bundle("{ loadModel }", "@quantab/model");
  console.info(`loadModel: ${(gzipped / 1000).toFixed(1)} kB gzipped`);
  expect(imports).toEqual([]);
  expect(gzipped).toBeLessThan(80_000);
});

test("quantab/browser bundles without Node, and leaves out only the optional WebGPU backend", async () => {
  const { files, imports } = await bundle("*", "quantab/browser");
  expect(imports).toEqual(["@tensorflow/tfjs-backend-webgpu"]);
  expect(files.filter((file) => /engine-native.*addon/.test(file))).toEqual([]);
  await expect(bundle("*", "@quantab/engine-native")).rejects.toThrow('Could not resolve "node:');
});

const BACKBONES = ["mlp", "tabm", "realmlp", "tabpack"];

test.each(BACKBONES)("importing %s takes in no other backbone", async (name) => {
  for (const specifier of [`@quantab/backbones/${name}`, "@quantab/backbones"]) {
    const { files } = await bundle(`{ ${name} }`, specifier);
    expect(BACKBONES.filter((other) => files.includes(`packages/backbones/src/${other}.ts`))).toEqual([name]);
  }
});

test("@quantab/adaqr depends on tensor and core alone, and they on nothing else", () => {
  const packages = listPackages();
  const closure = (name) => {
    const { dependencies, peerDependencies } = packages.find((entry) => entry.name === name) ?? {};
    return Object.keys({ ...dependencies, ...peerDependencies }).flatMap((other) => [
      other,
      ...closure(other),
    ]);
  };
  expect(new Set(closure("@quantab/adaqr"))).toEqual(new Set(["@quantab/core", "@quantab/tensor"]));
});
