// Percent-encoding: https://url.spec.whatwg.org/#percent-encoded-bytes

import { decodeUtf8, encodeUtf8 } from "../primitives.ts";

// What each part of a URL escapes. Every set holds the controls and all that is not ASCII.
export const opaqueSet = /[^ -~]+/g;
export const fragmentSet = /[^!-~]+|["<>`]/g;
export const querySet = /[^!-~]+|["#<>]/g;
export const specialQuerySet = /[^!-~]+|["#<>']/g;
export const pathSet = /[^!-~]+|["#<>?^`{}]/g;
export const userinfoSet = /[^\w!$%&'()*+,.~-]+/g;
export const formSet = /[^\w*. -]+/g;

/** Escapes the characters of text that are in set. */
export function percentEncode(text: string, set: RegExp): string {
  return text.replace(set, (run) => encodeUtf8(run).toHex().toUpperCase().replace(/../g, "%$&"));
}

/** Undoes the escapes in text. A malformed escape stays; bytes that are not UTF-8 become U+FFFD. */
export function percentDecode(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (run) => decodeUtf8(Uint8Array.fromHex(run.replaceAll("%", ""))));
}
