// Takes the place of guest/web/fetch/utf8.ts, with what either compiler has.

import type * as decoding from "../../web/encoding/text-decoder.ts";

declare const TextDecoder: typeof decoding.TextDecoder;
declare const TextEncoder: new () => { encode(text: string): Uint8Array<ArrayBuffer> };

export function decodeUtf8(bytes: Uint8Array): string {
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
}

export function encodeUtf8(text: string): Uint8Array<ArrayBuffer> {
  return new TextEncoder().encode(text);
}
