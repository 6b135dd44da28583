/** The primitives that the WebGPU backend lacks or gets wrong, in WGSL. */
import { type Instruction, sizeOf, stridesOf } from "@quantab/tensor/internal";
import * as tf from "@tensorflow/tfjs-core";
import type { Kernel, Kernels } from "../device.js";
import { commonKernels } from "../kernels.js";

interface Backend {
  runWebGPUProgram(program: object, inputs: tf.Tensor[], dtype: string, uniforms: object[]): tf.TensorInfo;
}

interface Shader {
  /** The body of a function from `index` to that element of the result. It reads the flat arrays A, B and C. */
  readonly body: string;
  /** Whole numbers, read as `uniforms.NAME`, so that one compiled shader serves every size. */
  readonly uniforms?: Readonly<Record<string, number>>;
  readonly helpers?: string;
}

const GROUP = 64;

function runShader(
  args: tf.Tensor[],
  { shape, dtype }: Pick<Instruction, "shape" | "dtype">,
  { body, uniforms = {}, helpers = "" }: Shader,
): tf.Tensor {
  const size = sizeOf(shape);
  const program = {
    shaderKey: body,
    variableNames: ["A", "B", "C"].slice(0, args.length),
    outputShape: [size],
    size: true,
    uniforms: Object.keys(uniforms).reduce((declared, name) => `${declared}${name} : i32, `, ""),
    workgroupSize: [GROUP, 1, 1],
    dispatchLayout: { x: [0] },
    dispatch: [Math.ceil(size / GROUP), 1, 1],
    getUserCode: () => `${helpers}
      fn element(index : i32) -> ${dtype === "int32" ? "i32" : "f32"} { ${body} }
      fn main(index : i32) { if (index < uniforms.size) { result[index] = element(index); } }`,
  };
  const values = Object.values(uniforms).map((value) => ({ type: "int32", data: [value] }));
  const flat = args.map((arg) => tf.reshape(arg, [-1]));
  const result = (tf.backend() as unknown as Backend).runWebGPUProgram(program, flat, dtype, values);
  return tf.reshape(tf.engine().makeTensorFromTensorInfo(result), [...shape]);
}

/** A formula in `a`, `b` and `c`: the elements that each operand's strides lead to, from `offset` on. */
function strided(
  args: tf.Tensor[],
  instruction: Instruction,
  formula: string,
  strides = args.map(({ shape }) => stridesOf(shape, instruction.shape)),
  offset = 0,
): tf.Tensor {
  const uniforms: Record<string, number> = { offset };
  let body = "var at = vec3<i32>(uniforms.offset); var rest = index;";
  for (const [axis, length] of [...instruction.shape.entries()].reverse()) {
    uniforms[`length${axis}`] = length;
    for (const i of args.keys()) {
      uniforms[`stride${i}of${axis}`] = strides[i][axis];
      body += `at[${i}] += rest % uniforms.length${axis} * uniforms.stride${i}of${axis};`;
    }
    body += `rest /= uniforms.length${axis};`;
  }
  for (const i of args.keys()) body += `let ${"abc"[i]} = ${"ABC"[i]}[at[${i}]];`;
  return runShader(args, instruction, { body: `${body} return ${formula};`, uniforms });
}

/** sin(x + quarters · π/2). WGSL's own may be off by 2⁻¹¹, which periodic embeddings would show. */
function wave(quarters: number): Kernel {
  // π/2 is taken away in three parts, so that each product is exact. Taylor's series do the rest.
  const body = `
    let turns = round(A[index] * 0.636619772);
    let r = ((A[index] - turns * 1.5703125) - turns * 4.837512969970703e-4) - turns * 7.549789954891882e-8;
    let t = r * r;
    let sine = r * (1.0 - t / 6.0 * (1.0 - t / 20.0 * (1.0 - t / 42.0 * (1.0 - t / 72.0))));
    let cosine = 1.0 - t / 2.0 * (1.0 - t / 12.0 * (1.0 - t / 30.0 * (1.0 - t / 56.0)));
    let quadrant = i32(turns) + uniforms.quarters;
    return select(sine, cosine, (quadrant & 1) == 1) * select(1.0, -1.0, (quadrant & 2) == 2);`;
  return (args, instruction) => runShader(args, instruction, { body, uniforms: { quarters } });
}

/** The backend passes every int32 through a float32, which would round a random key. These move it whole. */
const moves: Pick<Kernels, "broadcast" | "transpose" | "slice" | "gather" | "concat"> = {
  broadcast: (args, instruction) => strided(args, instruction, "a"),
  transpose([x], instruction) {
    if (x.dtype === "float32") return commonKernels.transpose([x], instruction);
    const strides = instruction.order.map((axis) => stridesOf(x.shape)[axis]);
    return strided([x], instruction, "a", [strides]);
  },
  slice([x], instruction) {
    const strides = stridesOf(x.shape);
    return strided([x], instruction, "a", [strides], instruction.start * strides[instruction.axis]);
  },
  gather([table, indices], instruction) {
    if (table.shape[0] > 2 ** 24) {
      throw new RangeError(
        `tfjs-webgpu gathers from at most 2²⁴ rows, not ${table.shape[0]}. Use another engine.`,
      );
    }
    const body = "return A[B[index / uniforms.width] * uniforms.width + index % uniforms.width];";
    return runShader([table, indices], instruction, {
      body,
      uniforms: { width: table.size / table.shape[0] },
    });
  },
  concat(parts, instruction) {
    const { axis, dtype } = instruction;
    if (dtype === "float32") return commonKernels.concat(parts, instruction);
    const body = `
      let row = index / (uniforms.left + uniforms.right);
      let column = index % (uniforms.left + uniforms.right);
      if (column < uniforms.left) { return A[row * uniforms.left + column]; }
      return B[row * uniforms.right + column - uniforms.left];`;
    return parts.reduce((a, b) => {
      const shape = a.shape.with(axis, a.shape[axis] + b.shape[axis]);
      const uniforms = { left: sizeOf(a.shape.slice(axis)), right: sizeOf(b.shape.slice(axis)) };
      return runShader([a, b], { shape, dtype }, { body, uniforms });
    });
  },
};

export const shaderKernels: Partial<Kernels> & Pick<Kernels, "random"> = {
  ...moves,
  sin: wave(0),
  cos: wave(1),

  // The backend's cast only relabels a buffer of integers, which some of its own shaders then reject.
  toFloat: (args, instruction) => strided(args, instruction, "f32(a)"),
  less: (args, instruction) => strided(args, instruction, "f32(a < b)"),
  equal: (args, instruction) => strided(args, instruction, "f32(a == b)"),
  // The backend's reads its operands back to the host to broadcast five axes.
  select: (args, instruction) => strided(args, instruction, "select(c, b, a != 0.0)"),

  // The backend's is log(1 + x), which is all rounding near 0. There, 2·atanh(x / (2 + x)) has a short series.
  log1p: (args, instruction) =>
    runShader(args, instruction, {
      body: `
        let x = A[index];
        if (abs(x) > 0.25) { return select(log(1.0 + x), uniforms.NAN, x < -1.0); }
        let s = x / (2.0 + x);
        let t = s * s;
        return 2.0 * s * (1.0 + t * (1.0 / 3.0 + t * (1.0 / 5.0 + t / 7.0)));`,
    }),

  // `uniformAt`, bit for bit.
  random: ([keys], instruction) =>
    runShader([keys], instruction, {
      uniforms: { site: instruction.site, width: sizeOf(instruction.shape) / keys.size },
      helpers: `
        fn scramble(value : u32) -> u32 {
          var x = (value ^ (value >> 16u)) * 0x85ebca6bu;
          x = (x ^ (x >> 13u)) * 0xc2b2ae35u;
          return x ^ (x >> 16u);
        }`,
      body: `
        let stream = scramble(u32(A[index / uniforms.width]) + u32(uniforms.site + 1) * 0x9e3779b9u);
        let bits = scramble(stream + u32(index % uniforms.width) * 0x9e3779b9u) >> 9u;
        return (f32(bits) + 0.5) / 8388608.0;`,
    }),
};
