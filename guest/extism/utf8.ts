import { sequenceLength, unfinishedLength, validPrefixLength } from "../web/encoding/utf8.ts";
import { engine } from "./engine.ts";

/** Finds the next encoded surrogate, which the engine allows and UTF-8 does not. */
function nextSurrogate(bytes: Uint8Array, from: number): number {
  let at = bytes.indexOf(0xed, from);
  while (at >= 0 && (bytes[at + 1] & 0xe0) !== 0xa0) at = bytes.indexOf(0xed, at + 1);
  return at;
}

/** Encodes text as UTF-8, in a buffer of its own. A lone surrogate becomes U+FFFD. */
export function encodeUtf8(text: string): Uint8Array<ArrayBuffer> {
  const bytes = engine.encode(text);
  for (let at = nextSurrogate(bytes, 0); at >= 0; at = nextSurrogate(bytes, at + 3)) {
    bytes.set([0xef, 0xbf, 0xbd], at);
  }
  return bytes;
}

/** The engine's decoder. It gives U+FFFD for ill-formed bytes, but at times more than the Encoding Standard counts. */
function decodeQuickly(bytes: Uint8Array): string {
  let at = nextSurrogate(bytes, 0);
  if (at < 0) return engine.decode(bytes);
  const spoiled = new Uint8Array(bytes);
  for (; at >= 0; at = nextSurrogate(spoiled, at + 1)) spoiled[at] = 0xff;
  return engine.decode(spoiled);
}

/** Going byte by byte is slow, so longer input is halved until its faults lie in pieces of this size. */
const repairLimit = 1024;

/** Decodes bytes, with U+FFFD and a call of onError for each ill-formed sequence. A byte order mark stays. */
export function decodeUtf8(bytes: Uint8Array, onError?: () => void): string {
  const text = decodeQuickly(bytes);
  // In this engine, split searches many times faster than includes does.
  if (text.split("\ufffd", 1)[0].length === text.length) return text;
  if (bytes.length <= repairLimit) return repair(bytes, onError);
  const half = bytes.length >>> 1;
  const middle = half - unfinishedLength(bytes.subarray(0, half));
  return decodeUtf8(bytes.subarray(0, middle), onError) + decodeUtf8(bytes.subarray(middle), onError);
}

function repair(bytes: Uint8Array, onError?: () => void): string {
  let text = "";
  let runStart = 0;
  for (let at = 0; at < bytes.length; ) {
    const length = validPrefixLength(bytes, at);
    if (length !== sequenceLength(bytes[at])) {
      if (at > runStart) text += decodeQuickly(bytes.subarray(runStart, at));
      onError?.();
      text += "\ufffd";
      runStart = at + length;
    }
    at += length;
  }
  return text + decodeQuickly(bytes.subarray(runStart));
}
