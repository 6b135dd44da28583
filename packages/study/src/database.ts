/** A study's SQLite file. Each kind of record has a table, whose columns are the record's fields. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { DataError } from "@quantab/core";
import Sqlite from "libsql";
import type { Cell, StudyRecords } from "./records.js";

/** Raised with any change that an older release would misread. */
export const FORMAT_VERSION = 1;
/** "QTAB", by which SQLite's header tells our files from others. */
const APPLICATION_ID = 0x51544142;

/** The record that each table holds. */
export type Tables = { [Name in keyof StudyRecords]: StudyRecords[Name][number] } & {
  /** A run's predictions, kept until its ensemble is scored. */
  predictions: Cell & { readonly seed: number } & Readonly<Record<"validation" | "test", readonly number[]>>;
  /** Drawn once. It keeps this study's jobs apart from others' on a queue. */
  identity: { readonly id: string };
};

type ColumnType = "TEXT" | "INTEGER" | "REAL" | "JSON";

const CELL = { dataset: "TEXT", fold: "INTEGER", method: "TEXT" } as const;
const RESULT = {
  ...CELL,
  seed: "INTEGER",
  backbone: "TEXT",
  objective: "TEXT",
  validation: "JSON",
  test: "JSON",
  analysis: "JSON",
  seconds: "REAL",
} as const;
const COLUMNS: { [Name in keyof Tables]: Record<keyof Tables[Name], ColumnType> } = {
  identity: { id: "TEXT" },
  datasets: { name: "TEXT", source: "JSON", hash: "TEXT", rows: "INTEGER", folds: "INTEGER" },
  methods: { name: "TEXT", backbone: "TEXT", objective: "TEXT", seeds: "INTEGER", definition: "JSON" },
  trials: {
    ...CELL,
    number: "INTEGER",
    state: "TEXT",
    score: "REAL",
    draws: "JSON",
    config: "JSON",
    selected: "JSON",
    error: "TEXT",
    seconds: "REAL",
  },
  results: RESULT,
  ensembles: RESULT,
  failures: { ...CELL, seed: "INTEGER", error: "TEXT" },
  predictions: { ...CELL, seed: "INTEGER", validation: "JSON", test: "JSON" },
};

/** The primary key: a cell and the column after it, or else the first column. It keeps a run from being stored twice. */
function keyOf(table: keyof Tables): string {
  const names = Object.keys(COLUMNS[table]);
  return names.slice(0, names[0] === "dataset" ? 4 : 1).join(", ");
}

/** Typed access to the tables. `where` holds values that plain columns must equal. */
export interface Database {
  select<Name extends keyof Tables>(table: Name, where?: Partial<Tables[Name]>): Tables[Name][];
  has<Name extends keyof Tables>(table: Name, where: Partial<Tables[Name]>): boolean;
  insert<Name extends keyof Tables>(table: Name, records: readonly Tables[Name][]): void;
  remove<Name extends keyof Tables>(table: Name, where: Partial<Tables[Name]>): void;
  /** All of `change` reaches the disk, or none of it. */
  transaction(change: () => void): void;
  close(): void;
}

/** Where a study's folder keeps its database. */
export function databasePath(folder: string): string {
  return join(folder, "study.sqlite");
}

/** Opens the database in `folder`, and checks its format. */
export function openDatabase(folder: string, { create }: { create: boolean }): Database {
  const path = databasePath(folder);
  const noStudy = new DataError(
    `${folder} holds no study. Name the folder that "tune" or "bench" was given as --study.`,
    { code: "no_study", path },
  );
  if (!create && !existsSync(path)) throw noStudy;
  const sqlite = new Sqlite(path);
  const database = wrap(sqlite);
  const pragma = (name: string): number => (sqlite.prepare(`PRAGMA ${name}`).raw().all() as number[][])[0][0];
  try {
    // Readers and the one writer wait for each other; either holds the file for moments only.
    sqlite.exec("PRAGMA busy_timeout = 60000");
    if (pragma("page_count") === 0) {
      if (!create) throw noStudy;
      database.transaction(() => sqlite.exec(schema()));
    }
    if (pragma("application_id") !== APPLICATION_ID) throw unreadable(path, "another program wrote it");
    const version = pragma("user_version");
    if (version > FORMAT_VERSION) {
      throw new DataError(
        `${path} is in format ${version}, and this release reads up to ${FORMAT_VERSION}. Update Quantab.`,
        { code: "newer_format", path, version },
      );
    }
  } catch (error) {
    sqlite.close();
    throw explainDamage(error, path);
  }
  return database;
}

/** Our error for a file that SQLite cannot make sense of; any other error as it is. */
export function explainDamage(error: unknown, path: string): unknown {
  const { code, message } = error as { code?: string; message: string };
  return /^SQLITE_(NOTADB|CORRUPT)/.test(code ?? "") ? unreadable(path, message) : error;
}

function unreadable(path: string, reason: string): DataError {
  return new DataError(`${path} is not a readable study: ${reason}. Restore it, or use another folder.`, {
    code: "bad_study",
    path,
  });
}

function schema(): string {
  const tables = Object.entries(COLUMNS).map(([table, columns]) => {
    const declared = Object.entries(columns).map(
      ([name, type]) => `"${name}" ${type.replace("JSON", "TEXT")}`,
    );
    return `CREATE TABLE ${table} (${declared.join(", ")}, PRIMARY KEY (${keyOf(table as keyof Tables)}));`;
  });
  return `${tables.join("\n")}
    INSERT INTO identity VALUES (lower(hex(randomblob(8))));
    PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${FORMAT_VERSION};`;
}

function wrap(sqlite: Sqlite.Database): Database {
  const statements = new Map<string, Sqlite.Statement>();
  const prepare = (sql: string): Sqlite.Statement => {
    if (!statements.has(sql)) statements.set(sql, sqlite.prepare(sql));
    return statements.get(sql) as Sqlite.Statement;
  };
  const matching = (where: object): string =>
    ["WHERE 1", ...Object.keys(where).map((name) => `"${name}" IS ?`)].join(" AND ");
  return {
    select<Name extends keyof Tables>(table: Name, where: Partial<Tables[Name]> = {}): Tables[Name][] {
      const columns = Object.entries<ColumnType>(COLUMNS[table]);
      const query = prepare(`SELECT * FROM ${table} ${matching(where)} ORDER BY ${keyOf(table)}`);
      return (query.raw().all(Object.values(where)) as string[][]).map((row) => {
        const fields = columns.map(([name, type], i) => [
          name,
          type === "JSON" ? JSON.parse(row[i]) : row[i],
        ]);
        return Object.fromEntries(fields);
      });
    },
    has: (table, where) =>
      prepare(`SELECT 1 FROM ${table} ${matching(where)} LIMIT 1`).all(Object.values(where)).length > 0,
    insert(table, records): void {
      const columns = Object.entries<ColumnType>(COLUMNS[table]);
      const statement = prepare(`INSERT INTO ${table} VALUES (${columns.map(() => "?").join(", ")})`);
      for (const record of records) {
        const field = (name: string): unknown => Reflect.get(record, name) ?? null;
        statement.run(
          columns.map(([name, type]) => (type === "JSON" ? JSON.stringify(field(name)) : field(name))),
        );
      }
    },
    remove(table, where): void {
      prepare(`DELETE FROM ${table} ${matching(where)}`).run(Object.values(where));
    },
    transaction(change): void {
      sqlite.exec("BEGIN");
      try {
        change();
        sqlite.exec("COMMIT");
      } catch (error) {
        // On a full disk SQLite has rolled back already.
        if (sqlite.inTransaction) sqlite.exec("ROLLBACK");
        statements.clear();
        throw error;
      }
    },
    close: () => void sqlite.close(),
  };
}
