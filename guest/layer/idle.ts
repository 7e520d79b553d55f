// Finds the moment when the promise jobs have run out, which extism-js has no way to ask.
//
// A job of ours goes round the queue. Awaiting a promise or calling its `then` reads its `constructor`,
// so a getter there shows that other code is still at work. Both compilers use this rule, to keep one order.

import { shortcuts } from "../web/primitives.ts";

/** A chain of jobs that touches no promise, such as a loop over `await 0`, is given this many turns. They take a millisecond. */
const quietRounds = 1000;
const roundsPerCheck = 10;

const prototype = Promise.prototype;
/** Under extism-js this is a getter too: that of engine/waiting.ts. */
const plain = Object.getOwnPropertyDescriptor(prototype, "constructor")!;
const { hasJobs = (): boolean => true } = shortcuts;

let sawPromise = false;

function stopWatching(): void {
  Reflect.defineProperty(prototype, "constructor", plain);
}

/** It removes itself at the first read, so busy code pays once for each check. */
const watcher: PropertyDescriptor = {
  configurable: true,
  get(): unknown {
    sawPromise = true;
    stopWatching();
    return Reflect.get(prototype, "constructor", this);
  },
  set(this: object, value: unknown): void {
    Reflect.defineProperty(this, "constructor", { value, writable: true, enumerable: true, configurable: true });
  },
};

/** Calls back once no other promise job is left. With a lower limit it is sooner, and more easily wrong. */
export async function whenIdle(callback: () => void, limit: number = quietRounds): Promise<void> {
  // oxlint-disable unicorn/no-unnecessary-await -- it takes a turn, and touches no promise
  await 0;
  sawPromise = true;
  for (let quiet = 0; quiet < limit && hasJobs(); quiet = sawPromise ? 0 : quiet + roundsPerCheck) {
    if (sawPromise) Reflect.defineProperty(prototype, "constructor", watcher);
    sawPromise = false;
    for (let round = 0; round < roundsPerCheck; round++) await 0;
  }
  if (!sawPromise) stopWatching();
  callback();
}
