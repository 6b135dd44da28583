/**
 * Presets, and the path from folds to a calibrated ensemble. `fit`, in `quantab`, is the way in.
 *
 * @module
 */
export type { Configuration, MemberChoice, PluginChoice, PresetName } from "./configuration.js";
