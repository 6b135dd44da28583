/** Serves the built site on this machine alone, since a browser starts no worker from a file. */
import { context } from "esbuild";

const { port } = await (await context({})).serve({
  servedir: process.argv[2] ?? "build/site",
  host: "127.0.0.1",
});
console.log(`http://127.0.0.1:${port}/`);
