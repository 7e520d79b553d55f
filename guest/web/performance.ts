// The engine has a performance object too, but its origin is the moment of the build.

import { isLoading, monotonicMilliseconds } from "../extism/native.ts";

/** One moment, on the wall clock and on the monotonic one. */
interface Origin {
  wall: number;
  monotonic: number;
}

let kept: Origin | undefined;

/** Gives the moment of first use. One taken at load is not kept: it would end up in the snapshot. */
function origin(): Origin {
  const moment = kept ?? { wall: Date.now(), monotonic: monotonicMilliseconds() };
  if (!isLoading()) kept = moment;
  return moment;
}

/** https://w3c.github.io/hr-time/#the-performance-interface */
export const performance = {
  now(): number {
    const start = origin().monotonic;
    return monotonicMilliseconds() - start;
  },

  get timeOrigin(): number {
    return origin().wall;
  },

  toJSON(): { timeOrigin: number } {
    return { timeOrigin: origin().wall };
  },
};
