// https://nodejs.org/api/string_decoder.html

import library from "string_decoder/lib/string_decoder.js";
import { toBuffer, toBytes } from "./internal/arguments.ts";

export interface StringDecoder {
  write(bytes: Uint8Array): string;
  end(bytes?: Uint8Array): string;
}

/** The library gives one U+FFFD for an ill-formed sequence across two chunks, where Node may give several. */
function utf8Methods(): StringDecoder {
  let held = Buffer.alloc(0);
  const write = (chunk: Uint8Array): string => {
    const bytes = held.length > 0 ? Buffer.concat([held, chunk]) : toBuffer(chunk);
    let lead = bytes.length - 1;
    while (lead > bytes.length - 3 && bytes[lead] >> 6 === 2) lead--;
    const length = Math.clz32(~(bytes[lead] << 24)); // the first byte's leading ones
    const end = length > 1 && length <= 4 && lead + length > bytes.length ? lead : bytes.length;
    held = Buffer.from(bytes.subarray(end));
    return bytes.toString("utf8", 0, end);
  };
  return {
    write,
    end(chunk) {
      const text = (chunk ? this.write(chunk) : "") + held.toString();
      held = Buffer.alloc(0);
      return text;
    },
  };
}

// A plain function, like the library's, since older code calls it without new.
export const StringDecoder = function (this: StringDecoder, encoding?: string) {
  Buffer.from("a", encoding); // throws Node's error for an unknown encoding
  const isUrlSafe = encoding?.toLowerCase() === "base64url";
  library.StringDecoder.call(this, isUrlSafe ? "base64" : encoding);
  // The library lacks base64url.
  const adapt = (text: string): string => (isUrlSafe ? text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "") : text);
  if (Reflect.get(this, "encoding") === "utf8") Object.assign(this, utf8Methods());
  // The library needs a Buffer, and would turn any other array into a list of numbers.
  const { write, end } = this;
  if (isUrlSafe) Object.assign(this, { encoding: "base64url", end: (bytes?: Uint8Array) => adapt(end.call(this, bytes)) });
  this.write = (bytes: Uint8Array | string) => (typeof bytes === "string" ? bytes : adapt(write.call(this, toBuffer(toBytes("buffer", bytes)))));
} as unknown as new (encoding?: string) => StringDecoder;
StringDecoder.prototype = library.StringDecoder.prototype;
