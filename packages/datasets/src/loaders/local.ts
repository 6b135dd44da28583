/** Datasets on this machine. */
import { readdir, readFile } from "node:fs/promises";
import { basename, extname, join, resolve } from "node:path";
import { createGenerator, DataError, defineLoader, listNames, selectRows, type Table } from "@quantab/core";
import { readTable } from "../files.js";
import { makeFolds } from "../folds.js";
import { required, splitNames } from "./options.js";

const COLUMN_OPTIONS = {
  target: { type: "string", default: "", description: "The column to predict." },
  categorical: {
    type: "string",
    default: "",
    description: "Columns that are categories, with commas between.",
  },
  ignore: { type: "string", default: "", description: "Columns that are no features, with commas between." },
} as const;

/**
 * A folder with the files `train`, `val` and `test`, in any format that `readTable` takes. Its `info.json` may give
 * `target`, `categorical`, `ignore` and `task`; an option overrides it.
 *
 * @example await folder({ path: "data/diamonds" }).load();
 */
export const folder = defineLoader({
  name: "folder",
  description: "A folder with train, val and test files, and an info.json that names the target.",
  options: { path: { type: "string", default: "", description: "The folder." }, ...COLUMN_OPTIONS },
  create: (options) => ({
    async load() {
      const path = required("folder", "path", options.path);
      const names = await readdir(path).catch((cause: unknown) => {
        throw new DataError(
          `There is no folder ${path}. Check the path.`,
          { code: "missing_file", path },
          { cause },
        );
      });
      const info = names.includes("info.json") ? await readInfo(join(path, "info.json")) : {};
      const part = async (stem: string): Promise<Table> => {
        const found = names.filter((name) => new RegExp(`^${stem}(idation|id)?\\.\\w+$`, "i").test(name));
        if (found.length === 1) return (await readTable(join(path, found[0]))).table;
        throw new DataError(
          `The folder ${path} must hold one file such as ${stem}.csv, but has ${listNames(names) || "none"}.`,
          {
            code: "missing_file",
            path,
          },
        );
      };
      return {
        name: basename(resolve(path)),
        task: info.task?.includes("class") ? "classification" : "regression",
        target: required("folder", "target", options.target || (info.target ?? "")),
        categorical: options.categorical ? splitNames(options.categorical) : (info.categorical ?? []),
        ignore: options.ignore ? splitNames(options.ignore) : (info.ignore ?? []),
        train: await part("train"),
        validation: await part("val"),
        test: await part("test"),
      };
    },
  }),
});

async function readInfo(
  path: string,
): Promise<{ target?: string; task?: string; categorical?: string[]; ignore?: string[] }> {
  const [z, { parseDocument }] = await Promise.all([import("zod/mini"), import("./documents.js")]);
  const [name, names] = [z.optional(z.string()), z.optional(z.array(z.string()))];
  const shape = z.object({ target: name, task: name, categorical: names, ignore: names });
  return parseDocument(await readFile(path), shape, path);
}

/**
 * One file, split at random: a fifth of its rows for testing, and a fifth of the rest for validation.
 *
 * @example await file({ path: "sales.xlsx", target: "revenue" }).load();
 */
export const file = defineLoader({
  name: "file",
  description: "One table, split at random into 64% for training, 16% for validation and 20% for testing.",
  options: {
    path: { type: "string", default: "", description: "The file." },
    ...COLUMN_OPTIONS,
    task: {
      type: "string",
      default: "regression",
      choices: ["regression", "classification"],
      description: "What is predicted.",
    },
    seed: { type: "integer", default: 0, min: 0, description: "Decides the split." },
  },
  create: (options) => ({
    async load() {
      const [path, target] = [
        required("file", "path", options.path),
        required("file", "target", options.target),
      ];
      const generator = createGenerator(options.seed);
      const split = (table: Table): Table[] => {
        const [{ train, validation }] = makeFolds({ rows: table.rows, folds: 1, generator });
        return [selectRows(table, train), selectRows(table, validation)];
      };
      const [rest, test] = split((await readTable(path)).table);
      const [train, validation] = split(rest);
      return {
        name: basename(path, extname(path)),
        task: options.task,
        target,
        categorical: splitNames(options.categorical),
        ignore: splitNames(options.ignore),
        train,
        validation,
        test,
      };
    },
  }),
});
