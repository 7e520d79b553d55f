// extism-js has only the wall clock, in whole milliseconds.

import { now } from "./primitives.ts";

let firstUse: number | undefined;
let latest = 0;

function origin(): number {
  return (firstUse ??= now());
}

/** https://w3c.github.io/hr-time/#the-performance-interface */
export const performance = {
  now(): number {
    const start = origin();
    // The wall clock may be set back.
    return (latest = Math.max(latest, now() - start));
  },

  get timeOrigin(): number {
    return origin();
  },

  toJSON(): { timeOrigin: number } {
    return { timeOrigin: origin() };
  },
};
