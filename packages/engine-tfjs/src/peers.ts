/** Loads the optional backends in Node. A bundler takes `peers.browser.ts` instead. */
import { createRequire } from "node:module";
import util from "node:util";
import { unavailable } from "./unavailable.js";

function load<T>(name: string, install: string): T {
  // A CommonJS bundle has no `import.meta`.
  const require = createRequire(import.meta.url ?? __filename);
  try {
    require.resolve(name);
  } catch (error) {
    throw unavailable(`${name} is not installed.`, `Run \`npm install ${install}\`.`, error);
  }
  try {
    return require(name);
  } catch (error) {
    const [reason] = (error as Error).message.split("\n");
    throw unavailable(`${name} does not load: ${reason}`, `Run \`npm rebuild ${name}\`.`, error);
  }
}

export function loadNodeBackend(): void {
  // The package still calls these two, which Node 23 removed.
  const legacy = util as unknown as Record<string, unknown>;
  legacy.isArray ??= Array.isArray;
  legacy.isNullOrUndefined ??= (value: unknown): boolean => value === null || value === undefined;
  // TensorFlow otherwise writes notes on its build to standard error.
  process.env.TF_CPP_MIN_LOG_LEVEL ??= "2";
  // Recent NVIDIA cards otherwise round a product's operands to 10 bits, and predict differently from the rest.
  process.env.NVIDIA_TF32_OVERRIDE ??= "0";
  load("@tensorflow/tfjs-node-gpu", "@tensorflow/tfjs-node-gpu@4.22.0");
}

interface Dawn {
  readonly globals: object;
  create(flags: string[]): unknown;
}

/** The backend registers itself only if `navigator.gpu` exists by then, so Dawn provides that first. */
export async function loadWebgpuBackend(): Promise<void> {
  const install = "webgpu @tensorflow/tfjs-backend-webgpu@4.22.0";
  if (!globalThis.navigator?.gpu) {
    const dawn = load<Dawn>("webgpu", install);
    Object.assign(globalThis, dawn.globals, globalThis.navigator ? {} : { navigator: {} });
    Object.assign(navigator, { gpu: dawn.create([]) });
  }
  load("@tensorflow/tfjs-backend-webgpu", install);
}
