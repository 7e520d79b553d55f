// Where the characters of UTF-8 begin and end.

/** Counts the bytes at the end that begin a character and do not finish it. */
export function unfinishedLength(bytes: Uint8Array): number {
  for (let length = 1; length <= Math.min(3, bytes.length); length++) {
    const at = bytes.length - length;
    if (sequenceLength(bytes[at]) > length && validPrefixLength(bytes, at) === length) return length;
  }
  return 0;
}

/** Gives the length that a first byte announces, or 0 if no character starts with it. */
export function sequenceLength(first: number): number {
  if (first < 0x80) return 1;
  if (first < 0xc2 || first > 0xf4) return 0;
  return first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
}

/** Counts the bytes from at that could belong to one character; at least one. */
export function validPrefixLength(bytes: Uint8Array, at: number): number {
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
