// That of extism-js calls its callback at once.

import { currentLoop } from "./call.ts";

const resolved = Promise.resolve();

/** https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#dom-queuemicrotask */
export function queueMicrotask(callback: () => void): void {
  if (typeof callback !== "function") throw new TypeError(`queueMicrotask takes a function, not ${typeof callback}`);
  void resolved.then(() => runOrFailCall(callback));
}

/** Runs a callback that has no caller to throw to. */
export function runOrFailCall(callback: () => void): void {
  try {
    callback();
  } catch (thrown) {
    const fail = currentLoop()?.fail;
    if (fail) fail(thrown);
    else void Promise.reject(thrown);
  }
}
