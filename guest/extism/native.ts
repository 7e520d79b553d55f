// What the web globals need of the engine and the host.

import { lend, writeText } from "./arena.ts";
import { engine } from "./engine.ts";
import { isLoading, keepLog } from "./loading.ts";

export { isLoading };
export const hashBlocks = engine.hash;
export { decodeUtf8, encodeUtf8, truncateUtf8, unfinishedLength } from "./utf8.ts";

export type LogLevel = "debug" | "info" | "warn" | "error";

/** Sends one line to the host's log. */
export function log(level: LogLevel, text: string): void {
  if (isLoading()) keepLog(level, text);
  else lend(`log_${level}`, writeText(text));
}

/** Gives bytes from the host's secure source of randomness. */
export function randomBytes(length: number): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(length);
  engine.random(bytes);
  return bytes;
}

/** Reads a clock that never goes back. Its zero is arbitrary, and differs between build and run. */
export function monotonicMilliseconds(): number {
  return engine.time() / 1e6;
}

/** Has the host sleep. A host with no real sleep returns at once. */
export function pause(milliseconds: number): void {
  // The glue trusts its argument.
  if (milliseconds > 0) engine.pause(Math.ceil(Math.min(milliseconds, 2 ** 31) * 1e6));
}
