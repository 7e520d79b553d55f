import { decodeUtf8, encodeUtf8 } from "../primitives.ts";
import { truncateUtf8 } from "./utf8.ts";

/** https://encoding.spec.whatwg.org/#interface-textencoder */
export class TextEncoder {
  get encoding(): string {
    return "utf-8";
  }

  encode(text: string = ""): Uint8Array {
    return encodeUtf8(`${text}`);
  }

  encodeInto(text: string, destination: Uint8Array): { read: number; written: number } {
    if (!(destination instanceof Uint8Array)) throw new TypeError("TextEncoder.encodeInto needs a Uint8Array to write to");
    // Each code unit takes a byte or more, so the rest of a long text need not be encoded.
    const start = `${text}`.slice(0, destination.length + 1);
    const bytes = truncateUtf8(encodeUtf8(start), destination.length);
    destination.set(bytes);
    return { read: decodeUtf8(bytes).length, written: bytes.length };
  }

  get [Symbol.toStringTag](): string {
    return "TextEncoder";
  }
}
