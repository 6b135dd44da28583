/**
 * Tabular foundation models: pretrained networks that take the training rows as context, and learn from them
 * in one forward pass.
 *
 * @module
 */
import type { EstimatorMethods, PluginFactory } from "@quantab/core";
import { defineFoundationModel, type FoundationOptions } from "./estimator.js";
import { tabfmFamily } from "./models/tabfm.js";
import { tabiclFamily } from "./models/tabicl.js";
import { tabpfnFamily } from "./models/tabpfn.js";

export type { FoundationOptions } from "./estimator.js";

/** Makes a foundation model's estimator from its options. */
export type FoundationModel = PluginFactory<FoundationOptions, EstimatorMethods>;

/**
 * TabICL v2 (arXiv:2602.11139), without the recipes of `@quantab/test-time`. Without `checkpoint`, its weights are
 * downloaded on first use.
 *
 * @example await fit(rows, { target: "price", backbone: plainTabicl({ views: 4 }) });
 */
export const plainTabicl: FoundationModel = defineFoundationModel(tabiclFamily);

/** TabPFN-3, from a `checkpoint` that you obtained under its non-commercial licence. */
export const plainTabpfn: FoundationModel = defineFoundationModel(tabpfnFamily);

/** TabFM 1.0, from a `checkpoint` that you obtained under its non-commercial licence. */
export const plainTabfm: FoundationModel = defineFoundationModel(tabfmFamily);

/** All the foundation models. */
export const foundationModels: readonly FoundationModel[] = [plainTabicl, plainTabpfn, plainTabfm];

/** @deprecated Use {@link plainTabicl}, or the `tabicl` of `@quantab/test-time`. */
export const tabicl: FoundationModel = plainTabicl;
/** @deprecated Use {@link plainTabpfn}, or the `tabpfn` of `@quantab/test-time`. */
export const tabpfn: FoundationModel = plainTabpfn;
/** @deprecated Use {@link plainTabfm}, or the `tabfm` of `@quantab/test-time`. */
export const tabfm: FoundationModel = plainTabfm;
