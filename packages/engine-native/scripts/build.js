/**
 * Compiles the add-on into prebuilds/TARGET/ with $CXX, which is GCC or Clang. Objects are kept in build/ and
 * compiled again only when their source, a header or a flag changes.
 *
 *     node scripts/build.js [--strict] [--sanitize] [--arch arm64 | --target linux-x64-musl] [--out FILE]
 *
 * `--target` builds one of `PORTABLE`, on any machine, with $ZIG. So does every build on Windows: MinGW's GCC
 * spills AVX registers to a stack that it has not aligned, and MSVC lacks the kernels' vector types.
 * `--strict` makes warnings errors. It is for CI: a newer compiler's new warning must not fail an install.
 */
import { execFile, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs, promisify } from "node:util";
import headers from "node-api-headers";

const root = fileURLToPath(new URL("..", import.meta.url));
const { values: options } = parseArgs({
  options: {
    strict: { type: "boolean", default: false },
    sanitize: { type: "boolean", default: false },
    arch: { type: "string", default: process.arch },
    target: { type: "string" },
    out: { type: "string" },
  },
});

/** Zig's name for each target. These add-ons hold their own C++ library, and need only the system's C library. */
const PORTABLE = {
  "linux-x64": "x86_64-linux-gnu.2.28",
  "linux-x64-musl": "x86_64-linux-musl",
  "linux-arm64": "aarch64-linux-gnu.2.28",
  "linux-arm64-musl": "aarch64-linux-musl",
  "win32-x64": "x86_64-windows-gnu",
};
const onMusl = process.platform === "linux" && !process.report.getReport().header.glibcVersionRuntime;
const target = options.target ?? `${process.platform}-${options.arch}${onMusl ? "-musl" : ""}`;
const [platform, arch] = target.split("-");
const withZig = options.target !== undefined || platform === "win32";
const out = resolve(options.out ?? join(root, "prebuilds", target, "quantab.node"));
const objects = join(root, "build", `${target}-${withZig ? "zig" : basename(out, ".node")}`);
const [compiler, ...compilerFlags] = withZig
  ? [process.env.ZIG || "zig", "c++", "-target", PORTABLE[target], "-g0"]
  : (process.env.CXX || "c++").trim().split(/\s+/);

const [WHOLE, NARROW, MIXED] = [/^(?!mixed)/, /^(newton-schulz|saturate)/, /^(newton-schulz|saturate|mixed)/];
const [INT16, BFLOAT16] = ["-DQUANTAB_INT16", "-DQUANTAB_BFLOAT16"];
const TILES = [BFLOAT16, "-DQUANTAB_TILES"];
const AVX2 = ["-mavx2", "-mfma", "-mprfchw"];
const AVX512 = [...AVX2, "-mavx512f", "-mavx512dq", "-mavx512bw", "-mavx512vl"];
// Zig turns off whatever is not named, and its LLVM counts the 512-bit registers as a feature of their own.
if (withZig) AVX512.push("-mevex512");
/**
 * Slowest first. Of the copies of a standard-library function, the linker keeps the first, so no kernel
 * ends up calling one that was compiled for a wider set than its own.
 */
const INSTRUCTION_SETS = [
  { name: "baseline", flags: [], files: WHOLE },
  { name: "standIn", flags: TILES, files: MIXED },
  { name: "baselineInt16", arch: "x64", flags: [INT16], files: NARROW },
  { name: "avx2", arch: "x64", flags: AVX2, files: WHOLE },
  { name: "avx2Int16", arch: "x64", flags: [...AVX2, INT16], files: NARROW },
  { name: "avx512", arch: "x64", flags: AVX512, files: WHOLE },
  { name: "avx512Int16", arch: "x64", flags: [...AVX512, "-mavx512vnni", INT16], files: NARROW },
  { name: "avx512bf16", arch: "x64", flags: [...AVX512, "-mavx512bf16", BFLOAT16], files: MIXED },
  { name: "amx", arch: "x64", flags: [...AVX512, "-mavx512bf16", ...TILES, "-DQUANTAB_AMX"], files: MIXED },
];
const FLAGS = [
  ...compilerFlags,
  ...["-std=c++17", "-Wall", "-Wextra", "-fPIC", "-fvisibility=hidden", "-pthread"],
  ...(options.strict ? ["-Werror"] : []),
  ...["-ffp-contract=off", "-fno-math-errno", "-fno-strict-aliasing", "-DNAPI_VERSION=8"],
  ...(options.sanitize
    ? ["-O1", "-g1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    : ["-O2"]),
];

function filesIn(folder, ending) {
  const names = readdirSync(join(root, folder)).filter((name) => name.endsWith(ending));
  return names.sort().map((name) => join(root, folder, name));
}

function listUnits(version) {
  const unit = (source, set, flags, included) => {
    const hash = createHash("sha256").update([version, ...FLAGS, ...flags].join(" "));
    for (const file of [source, ...included]) hash.update(readFileSync(file));
    const object = join(objects, `${set}-${basename(source, ".cc")}-${hash.digest("hex").slice(0, 12)}.o`);
    return { source, flags, object };
  };
  const shared = filesIn("native", ".h");
  const vectorised = [...shared, ...filesIn("native/kernels", ".h")];
  const withTrees = [...shared, ...filesIn("native/trees", ".h")];
  const common = ["-isystem", headers.include_dir, "-ftree-vectorize"];
  if (platform === "win32") {
    const names = Object.values(headers.symbols.v8).flat();
    common.push(
      "-DBUILDING_NODE_EXTENSION",
      `-DQUANTAB_IMPORTS=${names.map((name) => `IMPORT(${name})`).join("")}`,
    );
  }
  return [
    ...filesIn("native", ".cc").map((source) => unit(source, "common", common, withTrees)),
    ...filesIn("native/trees", ".cc").map((source) => unit(source, "trees", common, withTrees)),
    ...INSTRUCTION_SETS.filter((set) => (set.arch ?? arch) === arch).flatMap(({ name, flags, files }) =>
      filesIn("native/kernels", ".cc")
        .filter((source) => files.test(basename(source)))
        .map((source) => unit(source, name, [...flags, `-DQUANTAB_SET=${name}`], vectorised)),
    ),
  ];
}

/** Nobody ever sees half a file, and a process that has loaded the old one keeps it. */
async function produce(file, args) {
  const partial = `${file}.${process.pid}.partial`;
  const { stderr } = await promisify(execFile)(compiler, [...FLAGS, ...args, "-o", partial]);
  process.stderr.write(stderr);
  renameSync(partial, file);
}

async function build(version) {
  for (const folder of [objects, dirname(out)]) mkdirSync(folder, { recursive: true });
  const units = listUnits(version);
  const waiting = units.filter(({ object }) => !existsSync(object));
  const compileNext = async () => {
    for (let unit = waiting.pop(); unit; unit = waiting.pop()) {
      await produce(unit.object, [...unit.flags, "-c", unit.source]);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, compileNext));

  const current = units.map(({ object }) => object);
  const linking = platform === "darwin" ? ["-bundle", "-undefined", "dynamic_lookup"] : ["-shared"];
  if (withZig) linking.push("-s");
  // Else Node's `operator new` replaces ours, and throws an exception that our C++ library cannot read.
  if (withZig && platform === "linux") linking.push("-Wl,-Bsymbolic");
  // Nothing links to the add-on, so its import library stays out of the package.
  if (platform === "win32") linking.push(`-Wl,--out-implib,${join(objects, "unused.lib")}`);
  await produce(out, [...linking, ...current]);
  for (const name of readdirSync(objects)) {
    if (name.endsWith(".o") && !current.includes(join(objects, name))) rmSync(join(objects, name));
  }
}

function skip(reason) {
  console.warn(`The native engine was not built: ${reason}. Training will use a slower engine.`);
  if (options.strict) process.exitCode = 1;
}

const probe = spawnSync(compiler, [withZig ? "version" : "--version"], { encoding: "utf8" });
if (withZig && !PORTABLE[target]) {
  skip(`${target} is none of ${Object.keys(PORTABLE).join(", ")}`);
} else if (!["x64", "arm64"].includes(arch)) {
  skip(`it needs x64 or arm64, not ${arch}`);
} else if (probe.status !== 0) {
  const remedy = withZig ? "install Zig 0.15, or set ZIG" : "install GCC or Clang, or set CXX";
  skip(`there is no C++ compiler "${compiler}" (${remedy})`);
} else {
  await build(probe.stdout).catch((error) => {
    console.error(error.stderr || error.message);
    process.exit(1);
  });
}
