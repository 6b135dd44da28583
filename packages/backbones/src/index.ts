/**
 * The built-in networks. Each is also a subpath, such as `@quantab/backbones/tabm`, that loads no other.
 *
 * @module
 */
import type { BackboneMethods, HasDefinition } from "@quantab/core";
import { mlp } from "./mlp.js";
import { realmlp } from "./realmlp.js";
import { tabm } from "./tabm.js";
import { tabpack } from "./tabpack.js";

export { mlp, realmlp, tabm, tabpack };

/** Every built-in backbone. */
export const backbones: readonly HasDefinition<BackboneMethods>[] = [mlp, tabm, realmlp, tabpack];
