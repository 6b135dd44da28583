/**
 * Compiles the kernels of engine-native with Emscripten, which is $EMXX or else `em++`, and writes
 * prebuilds/embedded.js. That holds the module and the workers' script as strings, so that no bundler or
 * server has a file to find. Without Emscripten it holds neither.
 *
 *     node scripts/build.js [--strict]
 *
 * `--strict` makes warnings errors, and a missing compiler too.
 */
import { execFile, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs, promisify } from "node:util";

const root = fileURLToPath(new URL("..", import.meta.url));
const [native, objects] = [join(root, "../engine-native/native"), join(root, "build")];
const { strict } = parseArgs({ options: { strict: { type: "boolean" } } }).values;
const compiler = process.env.EMXX || "em++";
// It looks for its Python, Node and LLVM on the path.
const env = { ...process.env, PATH: [dirname(compiler), process.env.PATH].join(delimiter) };

const FLAGS = [
  ...["-std=c++17", "-O2", "-msimd128", "-Wall", "-Wextra", "-Wno-unused-private-field", `-I${native}`],
  ...["-ffp-contract=off", "-fno-math-errno", "-fno-strict-aliasing"],
];
/** From -O2 up the link needs Binaryen, of which distributions do not always have the matching version. */
const LINKING = [
  ...[
    "-O1",
    "-sASSERTIONS=0",
    "-Wl,--strip-all",
    "--no-entry",
    "-sSTANDALONE_WASM",
    "-sALLOW_MEMORY_GROWTH",
    "-sMAXIMUM_MEMORY=4GB",
  ],
  ...["-sSTACK_SIZE=1MB", "-sABORTING_MALLOC=0", "-Wl,--wrap=__cxa_throw"],
];

function filesIn(folder, pattern) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => pattern.test(basename(name)));
  return names.sort().map((name) => join(folder, name));
}

function listUnits(version) {
  const headers = filesIn(native, /\.h$/).map((file) => readFileSync(file));
  const unit = (source, flags = []) => {
    const hash = createHash("sha256").update([version, ...FLAGS, ...flags].join(" "));
    for (const bytes of [readFileSync(source), ...headers]) hash.update(bytes);
    const object = join(objects, `${basename(source, ".cc")}-${hash.digest("hex").slice(0, 12)}.o`);
    return { source, flags, object };
  };
  const kernels = join(native, "kernels");
  return [
    ...filesIn(join(root, "native"), /\.cc$/).map((source) => unit(source)),
    ...filesIn(native, /^(buffer|check|indexing|program|run)\.cc$/).map((source) => unit(source)),
    ...filesIn(join(native, "trees"), /\.cc$/).map((source) => unit(source)),
    ...filesIn(kernels, /^(?!mixed).*\.cc$/).map((source) => unit(source, ["-DQUANTAB_SET=baseline"])),
    unit(join(kernels, "newton-schulz.cc"), ["-DQUANTAB_SET=baselineInt16", "-DQUANTAB_INT16"]),
  ];
}

async function run(args) {
  const { stderr } = await promisify(execFile)(compiler, args, { env });
  process.stderr.write(stderr);
}

async function build(version) {
  mkdirSync(objects, { recursive: true });
  const units = listUnits(version);
  const waiting = units.filter(({ object }) => !existsSync(object));
  const compileNext = async () => {
    for (let unit = waiting.pop(); unit; unit = waiting.pop())
      await run([
        ...FLAGS,
        ...unit.flags,
        ...(strict ? ["-Werror"] : []),
        "-c",
        unit.source,
        "-o",
        unit.object,
      ]);
  };
  await Promise.all(Array.from({ length: availableParallelism() }, compileNext));

  const [current, module] = [units.map(({ object }) => object), join(objects, "quantab.wasm")];
  for (const file of filesIn(objects, /\.o$/)) if (!current.includes(file)) rmSync(file);
  await run([...LINKING, ...current, "-o", module]);
  const station = readFileSync(join(root, "dist/station.js"), "utf8").replace(
    /^\/\/# sourceMappingURL.*/m,
    "",
  );
  return { base64: readFileSync(module, "base64"), script: `${station}serveWorker();` };
}

function embed(contents) {
  mkdirSync(join(root, "prebuilds"), { recursive: true });
  writeFileSync(join(root, "prebuilds/embedded.js"), `export default ${JSON.stringify(contents)};\n`);
}

const probe = spawnSync(compiler, ["--version"], { encoding: "utf8", env });
if (probe.status === 0) {
  const contents = await build(probe.stdout).catch((error) => {
    console.error(error.stderr || error.message);
    process.exit(1);
  });
  embed(contents);
} else {
  console.warn(
    `The wasm engine was not built: there is no "${compiler}". Install Emscripten ` +
      "(https://emscripten.org/docs/getting_started/downloads.html), or set EMXX to its em++. " +
      "Browsers, and machines without the native engine, will train on the slower tfjs-wasm.",
  );
  if (strict) process.exit(1);
  embed(null);
}
