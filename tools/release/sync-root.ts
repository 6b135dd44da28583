/** Brings the root's manifest up to date, after a package's version or dependencies change. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { copiedFields } from "./root-manifest.js";
import { ROOT, readManifest } from "./workspace.js";

const manifest = { ...readManifest(ROOT), ...copiedFields() };
writeFileSync(join(ROOT, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
