const SLICE_MS = 25;

/** A function to await between pieces of work. It lets the event loop turn once they have held it for a while. */
export function createPacer(): () => Promise<void> | undefined {
  let since = performance.now();
  const turn = async (): Promise<void> => {
    await new Promise((resolve) => setTimeout(resolve));
    since = performance.now();
  };
  return () => (performance.now() - since > SLICE_MS ? turn() : undefined);
}
