/** Tasks from OpenML, which is where TabArena is published. */
import { DataError, defineLoader } from "@quantab/core";
import type { ZodMiniType } from "zod/mini";

import { obtain } from "./cache.js";
import { noSuchSplit, splitOfficially } from "./official-split.js";
import { required, SPLIT_OPTIONS } from "./options.js";

const SERVER = "https://www.openml.org";

/**
 * A supervised task of OpenML with one of its official splits. Validation is a random fifth of the training part.
 *
 * Files are kept in the cache. `OPENML_ENDPOINT` names another server.
 *
 * @example await openml({ task: 2295, fold: 3 }).load();
 */
export const openml = defineLoader({
  name: "openml",
  description: "A supervised OpenML task, with an official split.",
  options: {
    task: { type: "integer", default: 0, min: 0, description: "The task's id." },
    ...SPLIT_OPTIONS,
  },
  create: ({ task: id, repeat, fold }) => ({
    async load({ signal } = {}) {
      required("openml", "task", id);
      const [z, { parseDocument, parseParquet }] = await Promise.all([
        import("zod/mini"),
        import("./documents.js"),
      ]);
      const server = process.env.OPENML_ENDPOINT?.replace(/\/$/, "") || SERVER;
      const get = <Value>(
        url: string,
        file: string,
        parse: (bytes: Uint8Array) => Value | Promise<Value>,
      ): Promise<Value> =>
        obtain(
          {
            // Each server numbers its own tasks.
            path: ["openml", encodeURIComponent(server), file],
            name: url,
            url,
            parse,
          },
          signal,
        );
      const ask = <Value>(route: string, shape: ZodMiniType<Value>): Promise<Value> => {
        const url = `${server}/api/v1/json/${route}`;
        return get(url, `${route}.json`, (bytes) => parseDocument(bytes, shape, url));
      };

      // The API writes a list of one as that one, and numbers as text.
      const names = z.optional(z.union([z.string(), z.array(z.string())]));
      const address = z.url({ protocol: /^https?$/ });
      const input = z.object({
        data_set: z.optional(
          z.object({ data_set_id: z.coerce.number(), target_feature: z.optional(z.string()) }),
        ),
        estimation_procedure: z.optional(z.object({ data_splits_url: z.optional(address) })),
      });
      const { task } = await ask(
        `task/${id}`,
        z.object({ task: z.object({ task_type: z.string(), input: z.array(input) }) }),
      );
      const source = task.input.find((entry) => entry.data_set)?.data_set;
      const splitsUrl = task.input.find((entry) => entry.estimation_procedure)?.estimation_procedure
        ?.data_splits_url;
      if (
        !/^Supervised (Regression|Classification)$/.test(task.task_type) ||
        !source?.target_feature ||
        !splitsUrl
      ) {
        throw new DataError(
          `OpenML's task ${id} (${task.task_type}) is not a supervised one with a target and splits. Choose another.`,
          { code: "unsupported_task" },
        );
      }
      const { data_set_id: dataId, target_feature: target } = source;
      const { data_set_description: about } = await ask(
        `data/${dataId}`,
        z.object({
          data_set_description: z.object({
            name: z.string(),
            parquet_url: z.optional(address),
            row_id_attribute: names,
            ignore_attribute: names,
          }),
        }),
      );
      const { name, parquet_url: dataUrl } = about;
      if (!dataUrl) {
        throw new DataError(
          `OpenML has no Parquet file of ${name}. Save the data as CSV, and use the loader "file".`,
          {
            code: "unsupported_task",
          },
        );
      }
      const { data_features: features } = await ask(
        `data/features/${dataId}`,
        z.object({
          data_features: z.object({
            feature: z.array(z.object({ name: z.string(), data_type: z.string() })),
          }),
        }),
      );
      const split = await get(splitsUrl, `task/${id}.arff`, (bytes) =>
        parseSplits(bytes, splitsUrl, repeat, fold),
      );
      if (split.test.length === 0) throw noSuchSplit(name, repeat, fold, split.repeats, split.folds);
      const table = await get(dataUrl, `data/${dataId}.parquet`, (bytes) => parseParquet(bytes, dataUrl));

      // The Parquet file may or may not hold the columns that the description sets aside.
      const present = table.columns.map((column) => column.name).filter((column) => column !== target);
      const setAside = [about.row_id_attribute ?? [], about.ignore_attribute ?? []].flat();
      const nominal = new Set(features.feature.filter((f) => f.data_type === "nominal").map((f) => f.name));
      return {
        name,
        task: task.task_type === "Supervised Regression" ? "regression" : "classification",
        target,
        categorical: present.filter((column) => nominal.has(column) && !setAside.includes(column)),
        ignore: present.filter((column) => setAside.includes(column)),
        ...splitOfficially(name, table, split),
      };
    },
  }),
});

/** One split from an ARFF file whose lines each put a row in TRAIN or TEST, for one repeat and fold. */
function parseSplits(
  bytes: Uint8Array,
  source: string,
  repeat: number,
  fold: number,
): { train: number[]; test: number[]; repeats: number; folds: number } {
  const [head, body] = new TextDecoder().decode(bytes).split(/^@data\s*$/im);
  const attributes = [...head.matchAll(/^@attribute\s+'?(\w+)/gim)].map((match) => match[1]);
  const places = ["type", "rowid", "repeat", "fold"].map((name) => attributes.indexOf(name));
  const damaged = (): DataError =>
    new DataError(`${source} is not a file of OpenML splits.`, { code: "bad_metadata", path: source });
  if (body === undefined || places.includes(-1)) throw damaged();
  const split = { train: [] as number[], test: [] as number[], repeats: 0, folds: 0 };
  for (const [line] of body.matchAll(/^[^%\s].*/gm)) {
    const cells = line.split(",");
    const [row, ownRepeat, ownFold] = places.slice(1).map((place) => Number(cells[place]));
    if (cells.length !== attributes.length || Number.isNaN(row + ownRepeat + ownFold)) throw damaged();
    split.repeats = Math.max(split.repeats, ownRepeat + 1);
    split.folds = Math.max(split.folds, ownFold + 1);
    if (ownRepeat === repeat && ownFold === fold)
      split[cells[places[0]].includes("TEST") ? "test" : "train"].push(row);
  }
  return split;
}
