/** What a fit chose. */
import type { Fitted, HostTensors, Labelled, Warning } from "@quantab/core";
import type { PoolEntry } from "./aggregation/ensemble.js";
import type { Retrieval } from "./context/retrieval.js";

export interface Deployment {
  /** With only the columns that are kept. */
  readonly context: Labelled;
  readonly views: number;
  /** Their positions in the user's table. */
  readonly columns: readonly number[];
  /** Only those with a share. */
  readonly members: readonly PoolEntry[];
  /** What was trained: factors, or the weights that changed. */
  readonly adapter: HostTensors;
  readonly retrieval?: Retrieval;
  /** Added rows: their standardised features [F, M], and their targets. */
  readonly extra?: { readonly cells: Float64Array; readonly targets: Float64Array };
}

/** What one method made of the default model. */
export interface MethodResult {
  /** Absent if the default model stands. */
  readonly adopted?: { readonly changes: Partial<Deployment>; readonly heldOut: Fitted["heldOut"] };
  readonly notes: readonly string[];
  readonly warnings?: readonly Warning[];
}
