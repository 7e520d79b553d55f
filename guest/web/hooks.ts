// What our engine offers the runtime layer beyond extism-js's globals. Each hook is a hidden member of a global.

/** The key of `Waiting`, on `setTimeout`. */
export const waitingHook = Symbol.for("neuralis.waiting");

export interface Waiting {
  /** Reads a clock that never goes back, in milliseconds. */
  now(): number;
  /** Asks the host to sleep. It may return early. */
  pause(milliseconds: number): void;
  /** Runs promise jobs until none is left, and gives the first throw, if there was one. */
  drainJobs(): { thrown: unknown } | undefined;
}

/** The key, on `Http`, of a `request` whose bodies are bytes. */
export const bytesHook = Symbol.for("neuralis.requestBytes");
