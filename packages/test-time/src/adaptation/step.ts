/** A training step: the gradient of each view, summed, then clipping and AdamW. */
import { forward, type Network, type Pretrained, type Tracer } from "@quantab/foundation/internal";
import { adamw } from "@quantab/optimizers/adamw";
import { concat, full, gradients, logSoftmax, oneHot, type Shape, stack, type Tensor } from "@quantab/tensor";
import { input, type Program, type Resident, sizeOf, variable } from "@quantab/tensor/internal";
import { clip } from "@quantab/training/internal";
import type { Host } from "../host.js";
import { withAdapter } from "./adapters.js";
import type { Batch } from "./episodes.js";

/** The name of the learned rows [F, M] among the variables. */
export const LEARNED_ROWS = "learned rows";

/** The mean loss of the queries: cross-entropy over the classes that are there, or the regressor's own. */
export function episodeLoss(
  network: Pretrained,
  tracer: Tracer,
  { cells, labels, answers, classes }: Record<"cells" | "labels" | "answers", Tensor> & { classes: number },
): Tensor {
  const outputs = forward(network, tracer, cells, labels, { saveMemory: true });
  if (classes === 0 && network.loss) return network.loss(outputs, answers).mean();
  return logSoftmax(outputs.slice(1, 0, classes))
    .mul(oneHot(answers, classes))
    .sum(-1)
    .mean()
    .neg();
}

function learnedCells({ channels }: Network, learned: Tensor, batch: NonNullable<Batch["learned"]>): Tensor {
  const [rows, columns] = (["rows", "columns"] as const).map((name) =>
    input(name, [batch[name].length], "int32"),
  );
  const values = learned.gather(columns).transpose().gather(rows); // [M, F]
  return stack([values, full(values.shape, 0)].slice(0, channels), -1);
}

export class Stepper {
  readonly #host: Host;
  readonly #trained: ReadonlyMap<string, Resident>;
  readonly #optimizer: ReturnType<typeof adamw>;
  /** The sums of gradients, and AdamW's moments. */
  readonly #state: Record<string, Resident> = {};
  readonly #update: Program;
  /** Only the latest is kept: its buffers are most of a step's memory, and episodes seldom change shape. */
  #gradient?: {
    readonly key: string;
    readonly program: Program;
    readonly variables: Record<string, Resident>;
  };
  #steps = 0;

  /** `trained` lies over the host's weights, and is changed in place. */
  constructor(host: Host, trained: ReadonlyMap<string, Resident>, rate: number) {
    this.#host = host;
    this.#trained = trained;
    this.#optimizer = adamw({ lr: rate, weightDecay: 0.01, beta1: 0.9, beta2: 0.999 });
    const held = (name: string, shape: Shape): Tensor => {
      this.#state[name] = host.engine.upload({ shape, data: new Float32Array(sizeOf(shape)) });
      return variable(name, shape);
    };
    const rates = Object.fromEntries(Object.keys(this.#rates(1)).map((name) => [name, input(name, [])]));
    const sums = [...trained].map(([name, { shape }]) => held(`sum/${name}`, shape).div(input("views", [])));
    const clipped = clip(sums, 1);
    const updates: Record<string, Tensor> = {};
    for (const [position, [name, { shape }]] of [...trained].entries()) {
      const tags = { shape, role: "weight" } as const;
      const slots = Object.fromEntries(
        this.#optimizer.slots(tags).map((slot) => [slot, held(`${slot}/${name}`, shape)]),
      );
      const next = this.#optimizer.update({
        tags,
        value: variable(name, shape),
        gradient: clipped[position],
        slots,
        rates,
      });
      Object.assign(updates, { [name]: next.value, [`sum/${name}`]: full(shape, 0) });
      for (const [slot, value] of Object.entries(next.slots)) updates[`${slot}/${name}`] = value;
    }
    this.#update = host.engine.compile({ updates });
  }

  /** One step, at `factor` times the rate. It gives the mean loss, and changes nothing if that is not finite. */
  async step(batches: readonly Batch[], factor: number, signal?: AbortSignal): Promise<number> {
    let loss = 0;
    for (const batch of batches) {
      signal?.throwIfAborted();
      const { program, variables } = this.#compile(batch);
      const { cells, labels, answers, learned } = batch;
      const [[value]] = await program.run({
        variables,
        inputs: { cells: cells.data, labels, answers, ...learned },
      });
      this.#host.meter?.countPass();
      loss += value / batches.length;
    }
    if (!Number.isFinite(loss)) return loss;
    const scalars = { ...this.#rates(factor, ++this.#steps), views: batches.length };
    await this.#update.run({
      variables: { ...this.#state, ...Object.fromEntries(this.#trained) },
      inputs: Object.fromEntries(
        Object.entries(scalars).map(([name, value]) => [name, Float32Array.of(value)]),
      ),
    });
    return loss;
  }

  dispose(): void {
    this.#gradient?.program.dispose();
    this.#update.dispose();
    for (const resident of Object.values(this.#state)) this.#host.engine.release(resident);
  }

  #rates(factor: number, step = 1): Readonly<Record<string, number>> {
    return this.#optimizer.rates(step, { rate: factor, matrixRate: factor, decay: 1, dropout: 0 });
  }

  #compile(batch: Batch): { program: Program; variables: Record<string, Resident> } {
    const key = [batch.cells.shape, batch.labels.length, batch.answers.length, batch.classes].join("/");
    if (this.#gradient?.key === key) return this.#gradient;
    this.#gradient?.program.dispose();
    const { network, runner, engine } = this.#host;
    const variables = { ...this.#state };
    const tensors = new Map<string, Tensor>();
    const weight = (name: string, shape: Shape): Tensor => {
      variables[name] = (this.#trained.get(name) ?? runner.weight(name)) as Resident;
      if (!tensors.has(name)) tensors.set(name, variable(name, shape));
      return tensors.get(name) as Tensor;
    };
    const trained = [...this.#trained].map(([name, { shape }]) => weight(name, shape));
    const given = input("cells", batch.cells.shape);
    const learned =
      batch.learned && learnedCells(network, tensors.get(LEARNED_ROWS) as Tensor, batch.learned);
    const loss = episodeLoss(
      network,
      withAdapter({ weight }, (name) => this.#trained.has(name)),
      {
        cells: learned ? concat([learned, given], 0) : given,
        labels: input("labels", [batch.labels.length]),
        answers: input("answers", [batch.answers.length]),
        classes: batch.classes,
      },
    );
    const slopes = gradients(loss, trained);
    const sums = [...this.#trained].map(([name, { shape }], i) => [
      `sum/${name}`,
      variable(`sum/${name}`, shape).add(slopes[i]),
    ]);
    this.#gradient = {
      key,
      variables,
      program: engine.compile({ outputs: [loss], updates: Object.fromEntries(sums) }),
    };
    return this.#gradient;
  }
}
