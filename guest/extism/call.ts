// One call of an export, from its input to its output or error.

import { closeArena, handOver, openArena, read } from "./arena.ts";
import type { Signature } from "./engine.ts";
import { env } from "./env.ts";
import { describe } from "./failure.ts";
import { drainJobs, type Outcome, runToEnd } from "./jobs.ts";
import { overflowFailure } from "./overflow.ts";
import { callExport } from "./program.ts";
import { isNumeric, readRegister, writeRegister } from "./registers.ts";
import { forgetRejections, reportRejections } from "./rejections.ts";
import { encodeUtf8 } from "./utf8.ts";

/** Keeps an error's text small enough for any arena. In UTF-16 units. */
const maxMessageLength = 1 << 16;

let inputAddress = 0n;
/** Held back until the call has succeeded, and its input has made room. */
let output: Uint8Array | undefined;

/** Copies the call's input. */
export function readInput(): Uint8Array<ArrayBuffer> {
  return read(inputAddress, env("input_length"));
}

/** Sets the call's output. The bytes must not change afterwards. */
export function setOutput(bytes: Uint8Array): void {
  output = bytes;
}

function fail(thrown: unknown): void {
  const { message, stack } = describe(thrown);
  const text = message.length > maxMessageLength ? `${message.slice(0, maxMessageLength)}…` : message;
  env("error_set", closeArena(encodeUtf8(stack ? `${text}\n${stack}` : text)));
}

/** Gives the host the outcome, and returns the number for the export to return. */
function answer(name: string, outcome: Outcome | undefined): number | bigint {
  const bytes = output;
  output = undefined;
  try {
    const rejection = reportRejections();
    if (!outcome && rejection) {
      const error = new Error(`${name} returned a promise that never settled, after an unhandled rejection: ${rejection.message}`);
      throw Object.assign(error, { stack: rejection.stack });
    }
    if (!outcome) {
      throw new Error(`${name} returned a promise that never settled: nothing was left to run`);
    }
    if ("thrown" in outcome) throw outcome.thrown;
    const address = closeArena(bytes);
    if (bytes && address !== 0n) env("output_set", address, BigInt(bytes.length));
    return isNumeric(outcome.value) ? outcome.value : 0;
  } catch (thrown) {
    fail(thrown);
    return 1;
  }
}

/** Serves one call. Its arguments are in the registers, and so will its result be. */
export function serve({ name, params, result }: Signature): void {
  // As in extism-js, an export gets an i64 as a bigint.
  const args = params.map((type, index) => (type === "i64" ? BigInt(readRegister(index, type)) : readRegister(index, type)));
  output = undefined;
  inputAddress = env("input_offset");
  openArena(inputAddress);
  const outcome = runToEnd(() => callExport(name, args));
  // An SDK passes no address and takes none back, so such an export is for another module.
  if (result === "i64" || params.includes("i64")) handOver();
  writeRegister(0, result ?? "i32", answer(name, overflowFailure() ?? outcome));
}

/** Fails the call that ran out of memory, and leaves none of its jobs for the next. */
export function abort(thrown: unknown): void {
  output = undefined;
  drainJobs();
  forgetRejections();
  overflowFailure();
  fail(thrown);
  writeRegister(0, "i32", 1);
}
