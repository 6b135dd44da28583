/** The files of a study's folder. */
import { join } from "node:path";

/** Where a study's folder keeps its database. */
export function databasePath(folder: string): string {
  return join(folder, "study.sqlite");
}

export function lockPath(folder: string): string {
  return join(folder, "study.lock");
}

export function reservePath(folder: string): string {
  return join(folder, "study.reserve");
}

/** Every file that a study may write, SQLite's own among them. */
export function studyFiles(folder: string): string[] {
  const database = ["", "-wal", "-shm", "-journal"].map((ending) => databasePath(folder) + ending);
  return [...database, lockPath(folder), reservePath(folder)];
}
