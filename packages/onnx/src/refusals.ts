/** What has no graph is refused by name. */
import { listNames, UsageError } from "@quantab/core";

export function refuse(why: string, details: Readonly<Record<string, unknown>> = {}): never {
  throw new UsageError(`This model cannot be exported to ONNX. ${why}`, {
    ...details,
    code: "not_exportable",
  });
}

/** For something that a model holds and that nothing here translates. `owner` follows "Its". */
export function refuseUnknown(owner: string, keys: readonly string[]): never {
  return refuse(
    `Its ${owner} holds ${listNames(keys)}, which the export does not know, and without which the graph could ` +
      "predict something else. Serve it with loadModel.",
    { keys },
  );
}

/** Each translation lists the keys that it has taken into account, so that a new one is never dropped in silence. */
export function checkKeys(owner: string, stored: object, known: readonly string[]): void {
  const keys = Object.entries(stored).flatMap(([key, value]) =>
    value === undefined || known.includes(key) ? [] : key,
  );
  if (keys.length > 0) refuseUnknown(owner, keys);
}
