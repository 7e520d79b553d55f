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

/** Decodes UTF-8. Invalid bytes become U+FFFD, at times more than the Encoding Standard counts. A BOM is kept. */
export function decodeUtf8(bytes: Uint8Array): string {
  let at = nextSurrogate(bytes, 0);
  if (at < 0) return engine.decode(bytes);
  const spoiled = new Uint8Array(bytes);
  for (; at >= 0; at = nextSurrogate(spoiled, at + 1)) spoiled[at] = 0xff;
  return engine.decode(spoiled);
}
