/** Writing to a study: one process at a time, and nothing lost when the disk fills. */
import { randomBytes } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { isQuantabError, QuantabError, UsageError } from "@quantab/core";
import Sqlite from "libsql";
import { type Database, explainDamage, openDatabase } from "./database.js";
import { databasePath, lockPath, reservePath } from "./folder.js";

/** The only open way to change one study. */
export interface Writer extends Database {
  /** Sets aside a megabyte and `bytes` more, to be spent on the runs in flight if the disk fills. */
  reserve(bytes: number): void;
  /** Set once the reserve is spent. No further run should start. */
  readonly diskFull: QuantabError | undefined;
}

/** Creates the folder and the database if need be, and locks them until `close`. */
export function openWriter(folder: string): Writer {
  const reserve = reservePath(folder);
  const guarded = <T>(action: () => T): T => {
    try {
      return action();
    } catch (error) {
      throw explain(error, folder);
    }
  };
  const unlock = guarded(() => lock(folder));
  let database: Database;
  try {
    database = openDatabase(folder, { create: true });
  } catch (error) {
    unlock();
    throw explain(error, folder);
  }
  let diskFull: QuantabError | undefined;
  return {
    ...database,
    get diskFull(): QuantabError | undefined {
      return diskFull;
    },
    // Random bytes, because a compressing file system stores zeros in no space.
    reserve: (bytes) => guarded(() => writeFileSync(reserve, randomBytes(2 ** 20 + bytes))),
    transaction(change): void {
      try {
        guarded(() => database.transaction(change));
      } catch (error) {
        if (!isQuantabError(error) || error.code !== "disk_full") throw error;
        diskFull = error;
        rmSync(reserve, { force: true });
        guarded(() => database.transaction(change));
      }
    },
    close(): void {
      rmSync(reserve, { force: true });
      database.close();
      unlock();
    },
  };
}

/**
 * The lock is an open transaction on an empty database. The operating system holds it, and so releases it
 * however the process ends; there is no stale lock to detect.
 */
function lock(folder: string): () => void {
  mkdirSync(folder, { recursive: true });
  const holder = new Sqlite(lockPath(folder));
  try {
    holder.exec("PRAGMA busy_timeout = 250; PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
  } catch (error) {
    holder.close();
    if ((error as { code?: string }).code !== "SQLITE_BUSY") throw error;
    throw new UsageError(
      `Another process is running the study in ${folder}. Wait for it, stop it, or use another folder; ` +
        'to add machines to one study, use "bench --queue".',
      { code: "study_locked", path: folder },
    );
  }
  return () => {
    holder.exec("ROLLBACK");
    holder.close();
  };
}

function explain(error: unknown, folder: string): unknown {
  if (isQuantabError(error)) return error;
  const { code = "", message } = error as { code?: string; message: string };
  if (/^(ENOSPC|EDQUOT|EFBIG|SQLITE_FULL|SQLITE_IOERR)/.test(code)) {
    return new QuantabError(
      `The disk that holds ${folder} is full or failing (${message}). The stored runs are safe: ` +
        "free some space, and run the same command to resume.",
      { code: "disk_full", path: folder },
    );
  }
  if (code === "SQLITE_BUSY") {
    return new UsageError(
      `Another program has kept ${databasePath(folder)} locked for a minute. Close it, and run the same command.`,
      { code: "study_locked", path: folder },
    );
  }
  if (
    /^(EACCES|EEXIST|ENOENT|ENOTDIR|EPERM|EROFS|SQLITE_READONLY)/.test(code) ||
    /unable to open/i.test(message)
  ) {
    return new UsageError(
      `Cannot keep a study in ${folder} (${message}). Name a folder that you can write to.`,
      {
        code: "unwritable_study",
        path: folder,
      },
    );
  }
  return explainDamage(error, databasePath(folder));
}
