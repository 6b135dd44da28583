import { loadModel, type Model } from "@quantab/model";
import { browserEngine } from "quantab/internal";

/** The model as its file has it, which is also how the commands get it. */
export async function openModel(bytes: Uint8Array): Promise<Model> {
  return loadModel(bytes, { engine: (await browserEngine({})).engine });
}
