// A lone script has no timers, as under extism-js: a package gets them from the runtime layer.
// The names exist all the same: many libraries mention them at load and never call them.

import { drainJobs } from "../extism/jobs.ts";
import { monotonicMilliseconds, pause } from "../extism/native.ts";
import { type Waiting, waitingHook } from "./hooks.ts";

/** Throws the error that says why the timer called name cannot work. */
function refuseTimer(name: string): never {
  throw new Error(
    `${name} is not available: a script that is compiled on its own has no timers. ` +
      "Do the work at once, or defer it with queueMicrotask() or await.",
  );
}

/** Throws an error that names the function. */
export function setTimeout(..._args: unknown[]): never {
  return refuseTimer("setTimeout");
}

Object.defineProperty(setTimeout, waitingHook, { value: { now: monotonicMilliseconds, pause, drainJobs } satisfies Waiting });

/** Throws an error that names the function. */
export function setInterval(): never {
  return refuseTimer("setInterval");
}

/** Throws an error that names the function. */
export function setImmediate(): never {
  return refuseTimer("setImmediate");
}

/** Does nothing, as for any timer that is not pending. */
export function clearTimeout(): void {}

export { clearTimeout as clearInterval, clearTimeout as clearImmediate };
