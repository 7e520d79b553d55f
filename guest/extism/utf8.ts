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

/** Counts the bytes at the end that begin a character and do not finish it. */
export function unfinishedLength(bytes: Uint8Array): number {
  for (let length = 1; length <= Math.min(3, bytes.length); length++) {
    const at = bytes.length - length;
    if (sequenceLength(bytes[at]) > length && validPrefixLength(bytes, at) === length) return length;
  }
  return 0;
}

/** Gives the length that a first byte announces, or 0 if no character starts with it. */
function sequenceLength(first: number): number {
  if (first < 0x80) return 1;
  if (first < 0xc2 || first > 0xf4) return 0;
  return first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
}

/** Counts the bytes from at that could belong to one character; at least one. */
function validPrefixLength(bytes: Uint8Array, at: number): number {
  const first = bytes[at];
  const wanted = sequenceLength(first);
  // The second byte's range rules out overlong forms, surrogates and anything past U+10FFFF.
  let low = first === 0xe0 ? 0xa0 : first === 0xf0 ? 0x90 : 0x80;
  let high = first === 0xed ? 0x9f : first === 0xf4 ? 0x8f : 0xbf;
  let length = 1;
  while (length < wanted && bytes[at + length] >= low && bytes[at + length] <= high) {
    length++;
    low = 0x80;
    high = 0xbf;
  }
  return length;
}

/** Gives the longest start of well-formed bytes that fits in limit and splits no character. */
export function truncateUtf8(bytes: Uint8Array, limit: number): Uint8Array {
  const fitting = bytes.subarray(0, limit);
  return fitting.subarray(0, fitting.length - unfinishedLength(fitting));
}
