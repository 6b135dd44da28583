/** A network's forward pass over many rows. */
import type { HostTensors, Inputs } from "@quantab/core";
import { feedRows, fromScaled, type Network, traceForward } from "@quantab/core/internal";
import type { Engine, Program, Resident } from "@quantab/tensor/internal";

/** Rows times members in one pass: enough for fast products, and few enough to stay in cache. */
const PASS_ROWS = 512;

/** One value for each row and class, from the program that `compile` gives for a batch size. */
export async function runForward(
  network: Network,
  rows: Inputs,
  compile: (batch: number) => Program,
  run: { variables: Record<string, Resident>; threads?: number },
): Promise<Float64Array> {
  const steps = Math.ceil(rows.rows / Math.max(32, Math.floor(PASS_ROWS / (network.backbone.members ?? 1))));
  const batch = Math.ceil(rows.rows / steps);
  const [values] = await compile(batch).run({
    ...run,
    inputs: feedRows(rows, network.seed, 0, steps * batch),
    steps,
  });
  return new Float64Array(values.subarray(0, rows.rows * (network.prior?.length ?? 1)));
}

/** Point predictions from weights that are no longer on the engine, in the target's units. */
export async function predictWith(
  network: Network,
  weights: HostTensors,
  rows: Inputs,
  { engine, threads }: { engine: Engine; threads?: number },
): Promise<Float64Array> {
  const variables = Object.fromEntries(
    Object.entries(weights).map(([name, value]) => [name, engine.upload(value)]),
  );
  let program: Program | undefined;
  const compile = (batch: number): Program => {
    program = engine.compile({ outputs: [traceForward(network, weights, rows, batch).point] });
    return program;
  };
  try {
    return (await runForward(network, rows, compile, { variables, threads })).map((value) =>
      fromScaled(network, value),
    );
  } finally {
    program?.dispose();
    for (const resident of Object.values(variables)) engine.release(resident);
  }
}
