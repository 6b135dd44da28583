/** Gives the texts of a conformed table their sentence embeddings. */
import { type Column, type Table, type Texts, UsageError } from "@quantab/core";
import type { TextModelSchema } from "../schema.js";

/** What runs a pretrained text model. `textEmbedder`, in `@quantab/embeddings`, makes one. */
export interface Embedder {
  /** Opens the model of this name. */
  describe(name: string): Promise<TextModelSchema>;
  /** A vector for each text, [texts, width]. */
  embed(model: TextModelSchema, texts: readonly string[]): Promise<Float32Array>;
}

/** By list of texts, which shuffled and selected rows share. */
const known = new WeakMap<readonly string[], Texts["embeddings"]>();

function lacking({ columns }: Table): Texts[] {
  return columns.flatMap((own) =>
    own.kind === "text" && own.texts && !own.texts.embeddings ? [own.texts] : [],
  );
}

/** The table with embeddings in each column of text. A text that several rows or columns have is embedded once. */
export async function withEmbeddings(
  table: Table,
  model: TextModelSchema,
  embedder?: Embedder,
): Promise<Table> {
  const lists = lacking(table)
    .map(({ distinct }) => distinct)
    .filter((distinct) => !known.has(distinct));
  if (lists.length > 0) {
    if (!embedder) {
      const message =
        `The model needs the text model ${model.name}. Open it with the loadModel of \`quantab\`, ` +
        "or give loadModel an `embedder` from @quantab/embeddings.";
      throw new UsageError(message, { code: "missing_text_model", name: model.name });
    }
    const { width } = model;
    const places = new Map([...new Set(lists.flat())].map((text, place) => [text, place]));
    const all = places.size > 0 ? await embedder.embed(model, [...places.keys()]) : new Float32Array();
    if (all.length !== places.size * width || !all.every(Number.isFinite))
      throw new UsageError(`The text model must give ${width} finite numbers for each text.`, {
        code: "bad_text_model",
      });
    for (const distinct of lists) {
      const values = new Float32Array(distinct.length * width);
      for (const [line, text] of distinct.entries()) {
        const start = (places.get(text) as number) * width;
        values.set(all.subarray(start, start + width), line * width);
      }
      known.set(distinct, { width, values });
    }
  }
  const complete = (column: Column): Column =>
    column.kind === "text" && column.texts && !column.texts.embeddings
      ? { ...column, texts: { ...column.texts, embeddings: known.get(column.texts.distinct) } }
      : column;
  return { ...table, columns: table.columns.map(complete) };
}
