/** Runs a sentence encoder through `@huggingface/transformers`, which is given a folder and so fetches nothing. */
import { createRequire } from "node:module";
import { QuantabError, UsageError } from "@quantab/core";

const PEER = "@huggingface/transformers";
/** Later tokens are not read. Sentence encoders are seldom trained on more, and attention costs their square. */
const MOST_TOKENS = 256;
const MOST_CHARACTERS = 10_000;

type Output = { readonly data: Float32Array; readonly dims: readonly number[] };

/** As much of the library as is used. */
export interface Transformers {
  readonly AutoTokenizer: {
    from_pretrained(folder: string, options: object): Promise<(text: string, options: object) => object>;
  };
  readonly AutoModel: {
    from_pretrained(
      folder: string,
      options: object,
    ): Promise<(inputs: object) => Promise<Record<string, Output>>>;
  };
}

export function loadTransformers(): Transformers {
  try {
    // A CommonJS bundle has no `import.meta`.
    return createRequire(import.meta.url ?? __filename)(PEER);
  } catch (cause) {
    const [reason] = (cause as Error).message.split("\n");
    const fault = reason.includes(`'${PEER}'`) ? "is not installed" : `does not load (${reason})`;
    const message = `A text model needs ${PEER}, which ${fault}. Run \`npm install --ignore-scripts ${PEER}\`.`;
    throw new UsageError(message, { code: "missing_package", name: PEER }, { cause });
  }
}

/**
 * A function from a text to the mean of its tokens' states, at unit length. Texts go through one by one, so no padding
 * makes one's vector depend on another.
 */
export async function openEncoder(
  { AutoTokenizer, AutoModel }: Transformers,
  folder: string,
  threads?: number,
): Promise<(text: string) => Promise<Float32Array>> {
  const unusable = (cause: unknown): never => {
    const message = `The text model in ${folder} does not run: ${(cause as Error).message}`;
    throw new QuantabError(message, { code: "bad_text_model" }, { cause });
  };
  const local = { local_files_only: true };
  const session = {
    ...local,
    dtype: "fp32",
    device: "cpu",
    session_options: { intraOpNumThreads: threads ?? 0 },
  };
  const tokenize = await AutoTokenizer.from_pretrained(folder, local).catch(unusable);
  const model = await AutoModel.from_pretrained(folder, session).catch(unusable);
  return async (text) => {
    const inputs = tokenize(text.slice(0, MOST_CHARACTERS), { truncation: true, max_length: MOST_TOKENS });
    const outputs = await model(inputs).catch(unusable);
    const states = outputs.last_hidden_state ?? outputs.token_embeddings;
    if (!states) unusable(new Error("it gives no state for each token."));
    const width = states.dims[2];
    const sums = new Float64Array(width);
    for (let i = 0; i < states.data.length; i++) sums[i % width] += states.data[i];
    const length = Math.hypot(...sums) || 1;
    return Float32Array.from(sums, (sum) => sum / length);
  };
}
