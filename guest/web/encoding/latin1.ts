// ISO 8859-1, where each byte is one character. ASCII is also UTF-8, which the engine converts several times faster than a loop.

import { decodeUtf8, encodeUtf8 } from "../primitives.ts";
import { fromCodeUnits } from "./units.ts";

/** Below this length, a throw from the decoder would cost more than it can save. */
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
  if (/[^\0-\x7f]/.test(text.slice(0, 16))) return undefined;
  const bytes = encodeUtf8(text);
  return bytes.length === text.length ? bytes : undefined;
}

/** Returns the low byte of each code unit. */
export function lowBytes(text: string): Uint8Array {
  const { length } = text;
  const bytes = new Uint8Array(length);
  for (let index = 0; index < length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}
