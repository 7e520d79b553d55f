// A promise that is rejected at the top level, with nothing to catch it, is a throw at load.

const unhandled = new Map<object, { thrown: unknown }>();

/** Notes a rejected promise. Without a reason, it has been given a handler. */
export function trackRejection(promise: object, ...reason: unknown[]): void {
  if (reason.length > 0) unhandled.set(promise, { thrown: reason[0] });
  else unhandled.delete(promise);
}

/** Gives the first rejection that still has no handler. */
export function unhandledRejection(): { thrown: unknown } | undefined {
  return unhandled.values().next().value;
}
