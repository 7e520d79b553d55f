// A call runs to its end and nothing wakes the guest afterwards, so no timer could ever fire.
// The names exist all the same: many libraries mention them at load and never call them.

/** Throws the error that says why the timer called name cannot work. */
export function refuseTimer(name: string): never {
  throw new Error(
    `${name} is not available: the sandbox has no timers. ` +
      "Do the work at once, or defer it with queueMicrotask() or await.",
  );
}

/** Throws an error that names the function. */
export function setTimeout(): never {
  return refuseTimer("setTimeout");
}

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
