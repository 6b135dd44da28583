/**
 * The foundation models, with the three ways of Ning et al. (arXiv:2610.12005) to spend more computation on them:
 * adaptation, aggregation and context construction.
 *
 * @module
 */
import type { EstimatorMethods, PluginFactory } from "@quantab/core";
import { tabfmFamily, tabiclFamily, tabpfnFamily } from "@quantab/foundation/internal";
import { defineTestTimeModel } from "./estimator.js";
import type { TestTimeOptions } from "./options.js";

export type { TestTimeOptions } from "./options.js";

/** Makes a foundation model's estimator from its recipe. With none, it is that of `@quantab/foundation`. */
export type TestTimeModel = PluginFactory<TestTimeOptions, EstimatorMethods>;

/**
 * TabICL v2. With `context: "attention"` or `"random"`, a row's prediction depends on the other rows of the call.
 *
 * @example await fit(rows, { target: "price", backbone: tabicl({ adapt: "diagscale", pool: 8 }) });
 */
export const tabicl: TestTimeModel = defineTestTimeModel(tabiclFamily);

/** TabPFN-3, with the options of {@link tabicl}. */
export const tabpfn: TestTimeModel = defineTestTimeModel(tabpfnFamily);

/** TabFM 1.0, with the options of {@link tabicl} but for SoftScale. */
export const tabfm: TestTimeModel = defineTestTimeModel(tabfmFamily);

/** All three. */
export const testTimeModels: readonly TestTimeModel[] = [tabicl, tabpfn, tabfm];
