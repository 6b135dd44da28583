/**
 * Sources of benchmark datasets, each in a training, a validation and a test part.
 *
 * @module
 */
import { file, folder } from "./loaders/local.js";
import { synthetic } from "./loaders/synthetic.js";

export { file, folder, synthetic };

/** Every built-in loader. */
export const loaders = [folder, file, synthetic] as const;
