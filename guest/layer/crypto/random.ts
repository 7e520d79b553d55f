/** Fills bytes of any length; crypto.getRandomValues takes at most 65,536 at once. */
export function fillRandom<Bytes extends Uint8Array>(bytes: Bytes): Bytes {
  for (let start = 0; start < bytes.length; start += 65536) crypto.getRandomValues(bytes.subarray(start, start + 65536));
  return bytes;
}
