// Percent-encoding: https://url.spec.whatwg.org/#percent-encoded-bytes

import { decodeUtf8 } from "../primitives.ts";

// What each part of a URL escapes. Every set holds the controls and all that is not ASCII.
export const opaqueSet = /[^ -~]+/g;
export const fragmentSet = /[^!-~]+|["<>`]/g;
export const querySet = /[^!-~]+|["#<>]/g;
export const specialQuerySet = /[^!-~]+|["#<>']/g;
export const pathSet = /[^!-~]+|["#<>?^`{}]/g;
export const userinfoSet = /[^\w!$%&'()*+,.~-]+/g;

/** Escapes the characters of text that are in set. */
export function percentEncode(text: string, set: RegExp): string {
  // Most text has nothing to escape, and test takes a fraction of the time of replace.
  set.lastIndex = 0;
  return set.test(text) ? text.replace(set, escapeRun) : text;
}

/** Of the characters that encodeURIComponent leaves, the sets hold only the apostrophe. */
function escapeRun(run: string): string {
  return run === "'" ? "%27" : encodeURIComponent(run.toWellFormed());
}

/** Escapes a name or a value of a form. */
export function formEncode(text: string): string {
  const escaped = encodeURIComponent(text).replaceAll("%20", "+");
  return /[!'()~]/.test(text) ? escaped.replace(/[!'()~]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`) : escaped;
}

/** Undoes the escapes in text. A malformed escape stays; bytes that are not UTF-8 become U+FFFD. */
export function percentDecode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text.replace(/(?:%[\da-f]{2})+/gi, (run) => decodeUtf8(Uint8Array.fromHex(run.replaceAll("%", ""))));
  }
}
