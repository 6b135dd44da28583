/**
 * Maps over `items` in order, with at most `lanes` calls in flight. After a failure no call starts, and those
 * in flight end before it is thrown, so that the caller may free what they use.
 */
export async function concurrently<Item, Result>(
  items: readonly Item[],
  lanes: number,
  work: (item: Item, position: number) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const failures: unknown[] = [];
  const queue = items.entries();
  const lane = async (): Promise<void> => {
    for (const [position, item] of queue) {
      if (failures.length > 0) return;
      try {
        results[position] = await work(item, position);
      } catch (error) {
        failures.push(error);
      }
    }
  };
  await Promise.all(Array.from({ length: lanes }, lane));
  if (failures.length > 0) throw failures[0];
  return results;
}
