/** Output that did not arrive is a failure. */
import { writeFileSync } from "node:fs";
import { Socket } from "node:net";

/** From now on, a write to standard output that fails ends the process with a message and status 1. */
export function guardStdout(): void {
  const { stdout } = process;
  if (stdout.listeners("error").includes(fail)) return;
  stdout.on("error", fail);
  // Past a limit on a file's size, the write's error says more than this signal would.
  process.on("SIGXFSZ", () => {});
  // Pipes and terminals are sockets. Node's stream for a file drops what a short write leaves over.
  if ((stdout as unknown) instanceof Socket) return;
  stdout._write = (bytes, _, done): void => {
    try {
      writeFileSync(stdout.fd, bytes);
    } catch (error) {
      fail(error as Error);
    }
    done();
  };
}

function fail({ code, message }: NodeJS.ErrnoException): never {
  // A reader that has seen enough, such as `head`, is no failure.
  if (code === "EPIPE") process.exit(0);
  process.stderr.write(`error: Cannot write to standard output (${message}). What it holds is incomplete.\n`);
  process.exit(1);
}
