/** One member of a fitted ensemble. */
export interface MemberSummary {
  /** What it is and what sets it apart, in a few words. */
  readonly label: string;
  /** Its position in the preset's or the backbone's pack, from 0. */
  readonly position: number;
  /** Its weight in the mean, over all folds. */
  readonly share: number;
  /** The epoch that was kept; with folds, the first fold's. 0 if it has no epochs. */
  readonly epoch: number;
  /** Its own error on the held-out rows. */
  readonly error: number;
}

/** How a model was fitted, and how it did on rows that it did not learn from. */
export interface Summary {
  /** The preset's name. */
  readonly preset: string;
  /** The seed. */
  readonly seed: number;
  /** The training table's rows that had a target. */
  readonly rows: number;
  /** Where the held-out rows came from, in words. */
  readonly heldOut: string;
  /** How many there were. */
  readonly heldOutRows: number;
  /** On them: the RMSE, or the log loss for classes. It flatters networks, whose stopping and selection saw these rows. */
  readonly validationError: number;
  /** The same for predicting the training mean, or the classes' frequencies. */
  readonly baselineError: number;
  /** The validation error after each epoch: of the pack, or of the member with the largest share. */
  readonly curve: readonly number[];
  /** The members that have a share, and any others that the configuration lists. */
  readonly members: readonly MemberSummary[];
  /** The columns that are no features, and why. */
  readonly dropped: readonly { readonly name: string; readonly reason: string }[];
  /** What an estimator says of its fit. */
  readonly notes: readonly string[];
}
