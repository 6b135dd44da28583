/** The error for a backend that cannot start. */
export function unavailable(reason: string, remedy: string, cause?: unknown): Error {
  return Object.assign(new Error(reason, { cause }), { remedy });
}
