// ISO 8859-1, where each byte is one character. ASCII is also UTF-8, which the engine converts several times faster than a loop.

import { decodeUtf8, encodeUtf8 } from "../primitives.ts";
import { fromCodeUnits } from "./units.ts";

/** Below this length, a check beforehand, or a throw from the decoder, costs more than it can save. */
const worthTrying = 1024;

function giveUp(): never {
  throw new RangeError();
}

export function fromLatin1(bytes: Uint8Array): string {
  try {
    const text = bytes.length < worthTrying ? "" : decodeUtf8(bytes, giveUp);
    if (text.length === bytes.length) return text;
  } catch {
    // It is not ASCII.
  }
  return fromCodeUnits(bytes);
}

/** Returns undefined for any text but ASCII. */
export function asciiBytes(text: string): Uint8Array | undefined {
  // Binary data shows in its first few characters.
  if (text.length >= worthTrying && /[^\0-\x7f]/.test(text.slice(0, 32))) return undefined;
  const bytes = encodeUtf8(text);
  return bytes.length === text.length ? bytes : undefined;
}

const { charCodeAt } = String.prototype;
let positions: Uint8Array | undefined;

/** Returns the low byte of each code unit. */
export function lowBytes(text: string): Uint8Array {
  positions ??= Uint8Array.from(new Uint8Array(256).keys());
  const bytes = new Uint8Array(text.length);
  for (let start = 0; start < text.length; start += positions.length) {
    // One built-in calls another in a third of the time that a loop takes to call it.
    const piece = text.slice(start, start + positions.length);
    bytes.set(positions.subarray(0, piece.length).map(charCodeAt, piece), start);
  }
  return bytes;
}
