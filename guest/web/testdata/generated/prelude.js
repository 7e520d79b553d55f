// What the generated programs can use. Each program's answer is one line: all that it logged.

import events from "node:events";
import util from "node:util";

export { events, util };
export { default as stream } from "node:stream";
export { StringDecoder } from "node:string_decoder";
export { default as timers } from "node:timers/promises";
export { default as zlib } from "node:zlib";

/** An error for a wrong argument need not have its code. */
const misuses = ["ERR_INVALID_ARG_TYPE", "ERR_OUT_OF_RANGE"];
const refusals = ["not available", "cannot run a regular expression"];

events.defaultMaxListeners = 0;
util.inspect.defaultOptions = { breakLength: 128, compact: 3, depth: 2 };

let answer = [];
const notes = [];

/** It runs no pattern, which would change RegExp.$1. Errors are worded differently, so only their kind shows. */
function show(value) {
  if (value instanceof Error) return refusals.some((words) => `${value.message}`.includes(words)) ? "REFUSED" : `${value.name}(${misuses.includes(value.code) ? "" : (value.code ?? "")})`;
  if (value instanceof Uint8Array) return `${Buffer.isBuffer(value) ? "buffer" : "bytes"}(${value.join()})`;
  if (Array.isArray(value)) return `[${value.map(show)}]`;
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "object" && value !== null) return `{${Object.entries(value).map(show)}}`;
  return typeof value === "function" ? "function" : Object.is(value, -0) ? "-0" : String(value);
}

export function log(...values) {
  answer.push(values.map(show).join(" "));
}

/** Logs at the end, among the notes on the same subject. Node's versions interleave the events of two streams differently. */
export function note(...values) {
  notes.push(values);
}

export function attempt(step) {
  try {
    step();
  } catch (thrown) {
    log(thrown, "thrown");
  }
}

export async function runAll(programs) {
  for (const program of programs) {
    answer = [];
    // A program that sets timers names their kind, since Node has no fixed order between a timeout and an immediate.
    globalThis.later = setImmediate;
    globalThis.turns = 0;
    await 0;
    program();
    for (let turn = 0; turn < globalThis.turns; turn++) await new Promise((done) => globalThis.later(done));
    for (const values of notes.splice(0).sort(([a], [b]) => (a > b) - (a < b))) log(...values);
    console.log(`> ${answer.join("; ")}`);
  }
}
