/** The one way in which Quantab writes a file. */
import { randomUUID } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { open, realpath, rename, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { onExit } from "signal-exit";

/**
 * Writes `data` beside `path`, flushes it to the disk, and renames it. After an error, of the disk or of `data`, or
 * a signal that ends the process, an earlier file is whole and no other is left. A symbolic link is followed, and an
 * earlier file's mode stays, as does its owner where that is allowed.
 */
export async function replaceFile(
  path: string,
  data: string | Uint8Array | AsyncIterable<string | Uint8Array>,
): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const earlier = await stat(target).catch(() => undefined);
  if (earlier && !earlier.isFile()) {
    throw Object.assign(new Error("it is no ordinary file"), { code: "EINVAL", syscall: "rename" });
  }
  // A name may have 255 bytes.
  const partial = join(dirname(target), `${basename(target).slice(0, 60)}.${randomUUID()}.partial`);
  const discard = (): void => rmSync(partial, { force: true });
  const forget = onExit(discard);
  try {
    // Made at once, so that no cleanup on a signal can run before the file is there.
    writeFileSync(partial, "", { flag: "wx", mode: earlier ? 0o600 : 0o666 });
    const file = await open(partial, "r+");
    try {
      // Unlike `write`, this goes on after a short write, and so meets the error behind it.
      await writeFile(file, data);
      if (earlier) {
        // Only root may give a file away, and some file systems keep no modes.
        await file.chown(earlier.uid, earlier.gid).catch(() => {});
        await file.chmod(earlier.mode).catch(() => {});
      }
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(partial, target);
  } catch (error) {
    discard();
    throw error;
  } finally {
    forget();
  }
}
