// https://nodejs.org/api/timers.html#timers-promises-api

import * as timers from "../timers.ts";
import { abortError } from "./internal/arguments.ts";

type Options = { signal?: AbortSignal; ref?: boolean };

/** Waits for a timer. `start` sets it, and returns the function that clears it. */
function wait<Value>(value: Value, signal: AbortSignal | undefined, start: (fire: () => void) => () => void): Promise<Value> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) throw abortError(signal);
    const abort = (): void => {
      clear();
      reject(abortError(signal as AbortSignal));
    };
    const clear = start(() => {
      signal?.removeEventListener("abort", abort);
      resolve(value);
    });
    signal?.addEventListener("abort", abort, { once: true });
  });
}

export function setTimeout<Value = void>(delay?: number, value?: Value, options?: Options): Promise<Value> {
  return wait(value as Value, options?.signal, (fire) => {
    const timer = timers.setTimeout(fire, delay);
    if (options?.ref === false) timer.unref();
    return () => timers.clearTimeout(timer);
  });
}

export function setImmediate<Value = void>(value?: Value, options?: Options): Promise<Value> {
  return wait(value as Value, options?.signal, (fire) => {
    const timer = timers.setImmediate(fire);
    if (options?.ref === false) timer.unref();
    return () => timers.clearImmediate(timer);
  });
}

export async function* setInterval<Value = void>(delay?: number, value?: Value, options?: Options): AsyncGenerator<Value> {
  for (;;) yield await setTimeout(delay, value, options);
}

export const scheduler = {
  wait: (delay: number, options?: Options): Promise<void> => setTimeout(delay, undefined, options),
  yield: (): Promise<void> => setImmediate(),
};
