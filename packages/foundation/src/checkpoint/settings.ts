import * as z from "zod/mini";
import { type Checkpoint, unsupported } from "./checkpoint.js";

/** No size in a real configuration comes near this; it keeps a damaged one from asking for endless work. */
const LARGEST = 2 ** 14;

/**
 * The checkpoint's `config`, read as `defaults` declares it: each value is a switch or a count. Python's `None`
 * takes the default. `required` lists the allowed values of settings that select some other architecture.
 */
export function readSettings<Settings extends Record<string, number | boolean>>(
  { path, metadata }: Checkpoint,
  defaults: Settings,
  required: Readonly<Record<string, readonly unknown[]>>,
): Settings {
  const config = metadata.get("config");
  if (!(config instanceof Map)) throw unsupported(path, 'it has no "config"');
  for (const [name, allowed] of Object.entries(required)) {
    if (config.has(name) && !allowed.includes(config.get(name))) {
      throw unsupported(path, `its setting "${name}" is not ${JSON.stringify(allowed[0])}`);
    }
  }
  const entries = Object.entries(defaults).map(([name, fallback]) => {
    const shape = typeof fallback === "boolean" ? z.boolean() : z.int().check(z.gte(-1), z.lte(LARGEST));
    const { data, error } = shape.safeParse(config.get(name) ?? fallback);
    if (error) throw unsupported(path, `its setting "${name}" makes no sense`);
    return [name, data];
  });
  return Object.fromEntries(entries);
}
