/** Adds a pretrained model's sentence embeddings to the rows of a fit. */
import type { Prepared } from "../prepare.js";
import { isWorded } from "../schema.js";
import type { TargetRules } from "../target.js";
import { type Embedder, withEmbeddings } from "./embed.js";

export async function withTextModel<Rules extends TargetRules>(
  prepared: Prepared<Rules>,
  name: string,
  embedder: Embedder,
): Promise<Prepared<Rules>> {
  const { schema, train, validation, warnings } = prepared;
  if (!schema.columns.some(isWorded)) {
    const message = `No column is text, so the text model ${name} is not used. Name such columns with --text.`;
    return { ...prepared, warnings: [...warnings, { code: "no_text", message }] };
  }
  const textModel = await embedder.describe(name);
  return {
    ...prepared,
    schema: { ...schema, textModel },
    train: { ...train, table: await withEmbeddings(train.table, textModel, embedder) },
    validation: validation && {
      ...validation,
      table: await withEmbeddings(validation.table, textModel, embedder),
    },
  };
}
