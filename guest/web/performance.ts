// extism-js has only the wall clock, in whole milliseconds.

import { isLoading, now } from "./primitives.ts";

let firstUse: number | undefined;
let latest = 0;

/** Returns the moment of first use. One taken at load is not kept: it would end up in the snapshot. */
function origin(): number {
  return isLoading() ? now() : (firstUse ??= now());
}

/** https://w3c.github.io/hr-time/#the-performance-interface */
export const performance = {
  now(): number {
    const start = origin();
    // The wall clock may be set back.
    return isLoading() ? now() - start : (latest = Math.max(latest, now() - start));
  },

  get timeOrigin(): number {
    return origin();
  },

  toJSON(): { timeOrigin: number } {
    return { timeOrigin: origin() };
  },
};
