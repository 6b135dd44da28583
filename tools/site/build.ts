/**
 * Builds the site: the manual, the reference for every package, and the playground. Any warning fails it.
 *
 *     pnpm site [FOLDER]
 */
import { resolve } from "node:path";
import { buildPlayground } from "./bundle.js";
import { buildReference } from "./reference.js";

const out = resolve(process.argv[2] ?? "build/site");
if (await buildReference(out)) {
  await buildPlayground(resolve(out, "playground"));
  console.log(`The site is in ${out}. See it with: pnpm site:serve`);
} else {
  process.exitCode = 1;
}
