import { DOMException } from "../dom-exception.ts";
import { shortcuts } from "../primitives.ts";
import { asciiBytes, fromLatin1, lowBytes } from "./latin1.ts";
import { fromCodeUnits } from "./units.ts";

const decode = shortcuts.atob ?? ((base64: string): string => fromLatin1(Uint8Array.fromBase64(base64)));
const encode =
  shortcuts.btoa ??
  ((binary: string): string => {
    const ascii = asciiBytes(binary);
    if (ascii) return ascii.toBase64();
    const bytes = lowBytes(binary);
    if (fromCodeUnits(bytes) !== binary) throw new RangeError();
    return bytes.toBase64();
  });

/** https://html.spec.whatwg.org/multipage/webappapis.html#dom-atob */
export function atob(base64: string): string {
  const text = `${base64}`;
  try {
    return decode(text);
  } catch {
    throw new DOMException("The string to be decoded is not correctly encoded.", "InvalidCharacterError");
  }
}

/** https://html.spec.whatwg.org/multipage/webappapis.html#dom-btoa */
export function btoa(binary: string): string {
  const text = `${binary}`;
  try {
    return encode(text);
  } catch {
    throw new DOMException("The string to be encoded has a character outside Latin-1.", "InvalidCharacterError");
  }
}
