/** BeyondArena, from the Hugging Face hub. */
import { defineLoader, unknownName } from "@quantab/core";
import { onHub } from "../download.js";
import { REVISION, UUIDS } from "./beyondarena-pins.js";
import { obtain } from "./cache.js";
import { noSuchSplit, splitOfficially } from "./official-split.js";
import { required, SPLIT_OPTIONS } from "./options.js";

const REPOSITORY = "TabArena/BeyondArena";

/**
 * A dataset of BeyondArena with one of its official splits, at a pinned revision. Validation is a fifth of the
 * training part: the latest for a temporal task, whole groups for a grouped one, and otherwise the paper's own rows.
 *
 * Files are kept in the cache. `HF_TOKEN`, `HF_ENDPOINT` and `HF_HUB_OFFLINE` are honoured.
 *
 * @example await beyondarena({ dataset: "diamonds" }).load();
 */
export const beyondarena = defineLoader({
  name: "beyondarena",
  description: "A BeyondArena dataset from the Hugging Face hub, with an official split.",
  options: {
    dataset: {
      type: "string",
      default: "",
      description: "One of the paper's 41 names, or any dataset's folder: NAME/UUID or NAME/versions/UUID.",
    },
    ...SPLIT_OPTIONS,
    revision: { type: "string", default: REVISION, description: "The commit of the hub's repository." },
  },
  create: ({ dataset, repeat, fold, revision }) => ({
    async load({ signal } = {}) {
      const folder = folderOf(required("beyondarena", "dataset", dataset));
      const name = dataset.split("/")[0];
      const [z, { parseDocument, parseParquet }] = await Promise.all([
        import("zod/mini"),
        import("./documents.js"),
      ]);
      const get = <Value>(
        file: string,
        parse: (bytes: Uint8Array, source: string) => Value | Promise<Value>,
      ): Promise<Value> => {
        const path = `${folder}/${file}`;
        const source = `${REPOSITORY}/${path}`;
        return obtain(
          {
            path: ["beyondarena", `at-${encodeURIComponent(revision)}`, path],
            name: source,
            ...onHub(`datasets/${REPOSITORY}`, revision, path),
            parse: (bytes) => parse(bytes, source),
          },
          signal,
        );
      };

      const taskShape = z.object({
        target_column_name: z.string(),
        problem_type: z.string(),
        time_on: z.nullish(z.string()),
        group_on: z.nullish(z.union([z.string(), z.array(z.string())])),
      });
      const rows = z.array(z.number());
      const splitsShape = z.object({
        splits: z.record(z.string(), z.record(z.string(), z.tuple([rows, rows]))),
      });
      const task = await get("task_metadata.predictive-ml-task-mold-v1.json", (bytes, source) =>
        parseDocument(bytes, taskShape, source),
      );
      const { splits } = await get("experiment_metadata.predictive-ml-splits-mold-v1.json", (bytes, source) =>
        parseDocument(bytes, splitsShape, source),
      );
      if (!splits[repeat]?.[fold]) {
        throw noSuchSplit(
          name,
          repeat,
          fold,
          Object.keys(splits).length,
          Object.keys(splits[0] ?? {}).length,
        );
      }
      // Parquet loses the category type of numeric codes, and this file keeps it.
      const types = await get("dtypes.json", (bytes, source) =>
        parseDocument(bytes, z.record(z.string(), z.string()), source),
      );
      const table = await get("dataset.parquet", parseParquet);

      const [train, test] = splits[repeat][fold];
      const target = task.target_column_name;
      // No test row belongs to a training group, so a group's name is no feature.
      const group = task.time_on ? [] : [task.group_on ?? []].flat();
      const isCategory = (column: string): boolean =>
        /^(category|str|object|bool)/.test(types[column]) && column !== target && !group.includes(column);
      return {
        name,
        task: task.problem_type === "regression" ? "regression" : "classification",
        target,
        categorical: table.columns.map((column) => column.name).filter(isCategory),
        ignore: group,
        ...splitOfficially(name, table, { train, test, time: task.time_on, group }),
      };
    },
  }),
});

function folderOf(dataset: string): string {
  if (/^\w+\/(versions\/)?[\da-f-]{36}$/.test(dataset)) return dataset;
  if (!Object.hasOwn(UUIDS, dataset)) throw unknownName("BeyondArena dataset", dataset, Object.keys(UUIDS));
  // A set that was cut down to a million rows is filed as a version of the whole one.
  return `${dataset.replace(/_1m$/, "/versions")}/${UUIDS[dataset]}`;
}
