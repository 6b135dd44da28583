/** Finds a text model's files on this machine, and fetches them when asked to. */
import { existsSync, statSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { listNames, type Progress, QuantabError, UsageError } from "@quantab/core";
import { cacheFolder, download, onHub, replaceFile } from "@quantab/datasets/internal";

const FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "onnx/model.onnx"];
const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

export interface Watched {
  /** Stops the work with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Called while it downloads and embeds. */
  readonly onProgress?: (progress: Omit<Progress, "elapsedMs">) => void;
}

/** The folder that holds the model, and the name by which to find it again. */
export async function locate(
  name: string,
  mayDownload: boolean,
  watched: Watched,
): Promise<{ name: string; folder: string }> {
  const missingIn = (folder: string): string[] => FILES.filter((file) => !existsSync(join(folder, file)));
  if (statSync(name, { throwIfNoEntry: false })?.isDirectory()) {
    const folder = resolve(name);
    const missing = missingIn(folder);
    if (missing.length === 0) return { name: folder, folder };
    throw new UsageError(`The folder ${name} is no text model: it lacks ${listNames(missing)}.`, {
      code: "bad_text_model",
    });
  }
  if (!HUB_NAME.test(name)) {
    const message =
      `The text model ${JSON.stringify(name)} is no folder here, and no name on the Hugging Face hub, ` +
      'such as "Xenova/all-MiniLM-L6-v2". Name one with --text-model, or the option textModel.';
    throw new UsageError(message, { code: "missing_text_model", name });
  }
  const folder = join(cacheFolder(), "text-models", name);
  const missing = missingIn(folder);
  if (missing.length > 0 && !mayDownload) {
    const message =
      `The model needs the text model ${name}, which is not on this machine. To download it, pass ` +
      `--text-model ${name}, or the option textModel; either also takes a folder that holds it.`;
    throw new UsageError(message, { code: "missing_text_model", name });
  }
  if (missing.length > 0)
    watched.onProgress?.({ phase: "downloading", notice: `Downloading ${name} to ${folder}.` });
  for (const file of missing) await fetchFile(name, file, join(folder, file), watched);
  return { name, folder };
}

async function fetchFile(
  name: string,
  file: string,
  path: string,
  { signal, onProgress }: Watched,
): Promise<void> {
  async function* shown(body: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    for await (const piece of body) {
      onProgress?.({ phase: `downloading ${file}` });
      yield piece;
    }
  }
  const remote = onHub(name, "main", file);
  const keep = async (body: AsyncIterable<Uint8Array>): Promise<void> => {
    await mkdir(dirname(path), { recursive: true });
    await replaceFile(path, shown(body));
  };
  try {
    await download(remote, keep, signal);
  } catch (cause) {
    signal?.throwIfAborted();
    const message =
      `Could not download ${file} from ${name}: ${(cause as Error).message}. ` +
      `Check the name, and that the model has ${listNames(FILES)}; or name a folder that holds those.`;
    throw new QuantabError(message, { code: "download_failed", url: remote.url }, { cause });
  }
}
