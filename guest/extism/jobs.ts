import { engine } from "./engine.ts";

/** How a piece of the program ended. */
export type Outcome = { value: unknown } | { thrown: unknown };

/** Runs promise jobs until none is left, and gives the first throw, if there was one. */
export function drainJobs(): { thrown: unknown } | undefined {
  let failure: { thrown: unknown } | undefined;
  for (;;) {
    try {
      if (!engine.job()) return failure;
    } catch (thrown) {
      failure ??= { thrown };
    }
  }
}

/** Calls a function, and runs all the work that it queues. Undefined means a promise that never settled. */
export function runToEnd(start: () => unknown): Outcome | undefined {
  let outcome: Outcome | undefined;
  try {
    const value = start();
    if (typeof (value as PromiseLike<unknown> | undefined)?.then === "function") {
      Promise.resolve(value).then(
        (value) => (outcome = { value }),
        (thrown) => (outcome = { thrown }),
      );
    } else {
      outcome = { value };
    }
  } catch (thrown) {
    outcome = { thrown };
  }
  const jobFailure = drainJobs();
  return outcome && "thrown" in outcome ? outcome : (jobFailure ?? outcome);
}
