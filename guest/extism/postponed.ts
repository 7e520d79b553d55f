// Frees that wait for the end of the call, in js-sdk's worker.
//
// js-sdk sends every freed block between its threads again at each host call, so freeing
// as one goes makes a call's time quadratic. But with no frees, two replies can have the same
// length, and after a synchronous host function js-sdk then loses a wake-up and sleeps for 500 ms.
// So only a call with many frees postpones them, and an instance stops doing so after one such sleep.

import { engine } from "./engine.ts";
import { env } from "./env.ts";

const promptFrees = 32;
/** A sixteenth of a Neuralis host's arena. */
const maxBytes = 512n << 10n;
const stallNanoseconds = 450e6;

const postponed = new Set<bigint>();
let postponedBytes = 0n;
let freesInCall = 0;
let hasStalled = false;

/** Takes over freeing a block. Returns false if the caller must free it now. */
export function postpone(address: bigint, length: bigint): boolean {
  if (++freesInCall <= promptFrees || hasStalled || postponedBytes + length > maxBytes) return false;
  postponed.add(address);
  postponedBytes += length;
  return true;
}

export function isPostponed(address: bigint): boolean {
  return postponed.has(address);
}

/** Frees the postponed blocks. Returns whether there were any. */
export function freePostponed(): boolean {
  const any = postponed.size > 0;
  for (const address of postponed) env("free", address);
  postponed.clear();
  postponedBytes = 0n;
  return any;
}

/** Starts a call. The host may have emptied the arena since the last one. */
export function forgetFrees(): void {
  postponed.clear();
  postponedBytes = 0n;
  freesInCall = 0;
}

/** Runs a call to the host, and watches it for a stall. */
export function callHost<Result>(call: () => Result): Result {
  if (postponed.size === 0) return call();
  const start = engine.time();
  const result = call();
  if (engine.time() - start > stallNanoseconds) {
    hasStalled = true;
    freePostponed();
  }
  return result;
}
