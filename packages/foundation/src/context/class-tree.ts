/** TabICL's two devices for more classes than a head has outputs. */

/** How many digits it takes to write any of `classes` labels with `limit` symbols. */
export function digitCount(classes: number, limit: number): number {
  let digits = 1;
  while (limit > 1 && limit ** digits < classes) digits++;
  return digits;
}

/** The labels written in the smallest base that needs no more digits: one array for each digit. */
export function digitsOf(labels: Float32Array, classes: number, limit: number): Float32Array[] {
  const count = digitCount(classes, limit);
  if (count === 1) return [labels];
  let base = 2;
  while (base ** count < classes) base++;
  return Array.from({ length: count }, (_, place) =>
    labels.map((label) => Math.floor(label / base ** place) % base),
  );
}

/** Cuts the classes into at most `limit` runs of near-equal length, longer first, and gives each one's length. */
export function groupSizes(classes: number, limit: number): number[] {
  const groups = classes <= limit ? classes : Math.min(Math.ceil(classes / limit), limit);
  return Array.from(
    { length: groups },
    (_, group) => Math.floor(classes / groups) + (group < classes % groups ? 1 : 0),
  );
}
