// A call runs to its end and nothing wakes the guest afterwards, so no timer could ever fire.
// The names exist all the same: many libraries mention them at load and never call them.

function refuse(name: string): never {
  throw new Error(
    `${name} is not available: the sandbox has no timers. ` +
      "Do the work at once, or defer it with queueMicrotask() or await.",
  );
}

/** Throws an error that names the function. */
export function setTimeout(): never {
  return refuse("setTimeout");
}

/** Throws an error that names the function. */
export function setInterval(): never {
  return refuse("setInterval");
}

/** Throws an error that names the function. */
export function setImmediate(): never {
  return refuse("setImmediate");
}

/** Does nothing, as for any timer that is not pending. */
export function clearTimeout(): void {}

export { clearTimeout as clearInterval, clearTimeout as clearImmediate };
