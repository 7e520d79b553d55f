// UTF-8 by the rules of the Encoding Standard. The engine's conversions are fast, but they let
// surrogates through and count errors in their own way, so they only get well-formed input.

import { decodeUtf8, encodeUtf8 } from "../../extism/native.ts";

/** Encodes text, with U+FFFD for each lone surrogate. */
export function toUtf8(text: string): Uint8Array {
  return encodeUtf8(text.toWellFormed());
}

/** Decodes bytes, with what onError returns for each ill-formed sequence. A byte order mark stays. */
export function fromUtf8(bytes: Uint8Array, onError: () => string = () => "\ufffd"): string {
  const whole = decodeUtf8(bytes);
  if (!whole.includes("\ufffd") && !hasSurrogate(bytes)) return whole;

  let text = "";
  let runStart = 0;
  for (let at = 0; at < bytes.length; ) {
    const length = validPrefixLength(bytes, at);
    if (length !== sequenceLength(bytes[at])) {
      if (at > runStart) text += decodeUtf8(bytes.subarray(runStart, at));
      text += onError();
      runStart = at + length;
    }
    at += length;
  }
  return text + decodeUtf8(bytes.subarray(runStart));
}

/** Counts the bytes at the end that begin a character and do not finish it. */
export function unfinishedLength(bytes: Uint8Array): number {
  for (let length = 1; length <= Math.min(3, bytes.length); length++) {
    const at = bytes.length - length;
    if (sequenceLength(bytes[at]) > length && validPrefixLength(bytes, at) === length) return length;
  }
  return 0;
}

/** Gives the longest start of well-formed bytes that fits in limit and splits no character. */
export function truncateUtf8(bytes: Uint8Array, limit: number): Uint8Array {
  const fitting = bytes.subarray(0, limit);
  return fitting.subarray(0, fitting.length - unfinishedLength(fitting));
}

function hasSurrogate(bytes: Uint8Array): boolean {
  for (let at = bytes.indexOf(0xed); at >= 0; at = bytes.indexOf(0xed, at + 1)) {
    if (bytes[at + 1] >= 0xa0) return true;
  }
  return false;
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
