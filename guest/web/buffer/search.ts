// Comparing runs of bytes, and finding one in another.

/** Orders a and b as a dictionary would: -1, 0 or 1. */
export function compareBytes(a: Uint8Array, b: Uint8Array): number {
  const shared = Math.min(a.length, b.length);
  for (let index = 0; index < shared; index++) {
    if (a[index] !== b[index]) return Math.sign(a[index] - b[index]);
  }
  return Math.sign(a.length - b.length);
}

/** Finds needle by steps of 1 or -1 from offset, which counts from the end if it is negative. */
export function findBytes(haystack: Uint8Array, needle: Uint8Array, offset: number, step: 1 | -1): number {
  let from = Math.trunc(offset) + (offset <= -1 ? haystack.length : 0);
  if (Number.isNaN(from)) from = step > 0 ? 0 : haystack.length;
  if (needle.length === 0) return Math.min(Math.max(from, 0), haystack.length);

  const last = haystack.length - needle.length;
  const findByte = step > 0 ? Uint8Array.prototype.indexOf : Uint8Array.prototype.lastIndexOf;
  for (let at = step > 0 ? Math.max(from, 0) : Math.min(from, last); at >= 0 && at <= last; at += step) {
    at = findByte.call(haystack, needle[0], at);
    if (at < 0 || needle.every((byte, index) => byte === haystack[at + index])) return at;
  }
  return -1;
}
