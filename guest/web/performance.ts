// The engine has a performance object too, but its origin is the moment of the build.

import { monotonicMilliseconds } from "../extism/native.ts";

/** https://w3c.github.io/hr-time/#the-performance-interface */
export const performance = {
  now(): number {
    return monotonicMilliseconds();
  },

  /** The time at which now() was zero. It is worked out on each use: a kept value could end up in the snapshot. */
  get timeOrigin(): number {
    return Date.now() - monotonicMilliseconds();
  },

  toJSON(): { timeOrigin: number } {
    return { timeOrigin: performance.timeOrigin };
  },
};
