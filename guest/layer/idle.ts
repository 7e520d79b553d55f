// Finds the moment when the promise jobs have run out, which extism-js has no way to ask.
//
// A job of ours goes round the queue. Awaiting a promise or calling its `then` reads its `constructor`,
// so a getter there shows that other code is still at work. Both compilers use this rule, to keep one order.

import { shortcuts } from "../web/primitives.ts";

/** A chain of jobs that touches no promise, such as a loop over `await 0`, is given this many turns. */
const quietRounds = 1000;
const roundsPerCheck = 10;

const prototype = Promise.prototype;
/** Under extism-js this is a getter too: that of engine/waiting.ts. */
const plain = Object.getOwnPropertyDescriptor(prototype, "constructor")!;
const { hasJobs = (): boolean => true } = shortcuts;

/** Awaiting it takes a turn, in half the time of `await 0`. With a constructor of its own, it reaches no getter. */
const turn = Object.defineProperty(Promise.resolve(), "constructor", { value: Promise });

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

/** Those who wait, with the lowest limit first. They share one job, since two would keep each other from ever seeing an empty queue. */
const waiters: { callback(): void; limit: number }[] = [];

/** Calls back once no other promise job is left. With a lower limit it is sooner, and more easily wrong. */
export function whenIdle(callback: () => void, limit: number = quietRounds): void {
  let place = waiters.length;
  for (; place > 0 && waiters[place - 1].limit > limit; place--) waiters[place] = waiters[place - 1];
  waiters[place] = { callback, limit };
  sawPromise = true;
  if (waiters.length === 1) void serveFirst();
}

async function serveFirst(): Promise<void> {
  await turn;
  sawPromise = true;
  for (let quiet = 0; quiet < waiters[0].limit && hasJobs(); quiet = sawPromise ? 0 : quiet + roundsPerCheck) {
    if (sawPromise) Reflect.defineProperty(prototype, "constructor", watcher);
    sawPromise = false;
    for (let round = 0; round < roundsPerCheck; round++) await turn;
  }
  stopWatching();
  const { callback } = waiters.shift()!;
  if (waiters.length > 0) void serveFirst();
  callback();
}
