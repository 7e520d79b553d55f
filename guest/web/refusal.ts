// Libraries catch an error and answer in some other way: in English, or in another encoding.

import { log } from "./primitives.ts";

/** A script for `compile` has no calls of ours to fail. */
declare const __neuralis: { failCall(error: Error): void } | undefined;

let lastMessage: string | undefined;

/**
 * Returns the error to throw where Node has an answer and the sandbox has none. It fails the running call even if it is caught.
 * In top-level code, where libraries try a feature to choose a polyfill, it is only logged.
 * Throw a plain error for a bad argument, and for what a library can replace with code that gives the same answer.
 */
export function refused(message: string): Error {
  const error = new Error(message);
  if (message !== lastMessage) log("warn", (lastMessage = message));
  if (typeof __neuralis === "object") __neuralis.failCall(error);
  return error;
}
