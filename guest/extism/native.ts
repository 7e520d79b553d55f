// What the web globals need of the engine and the host.

import { engine } from "./engine.ts";

export { decodeUtf8, encodeUtf8 } from "./utf8.ts";

export type LogLevel = "debug" | "info" | "warn" | "error";

/** Sends one line to the host's log. */
export function log(level: LogLevel, text: string): void {
  throw new Error(`the host's log is not linked: ${level} ${text}`);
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
