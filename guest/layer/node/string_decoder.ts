// https://nodejs.org/api/string_decoder.html

import library from "string_decoder/lib/string_decoder.js";
import { toBuffer, toBytes } from "./internal/arguments.ts";

export interface StringDecoder {
  write(bytes: Uint8Array): string;
  end(bytes?: Uint8Array): string;
}

// A plain function, like the library's, since older code calls it without new.
export const StringDecoder = function (this: StringDecoder, encoding?: string) {
  library.StringDecoder.call(this, encoding);
  // The library needs a Buffer, and would turn any other array into a list of numbers.
  const { write } = this;
  this.write = (bytes: Uint8Array | string) => (typeof bytes === "string" ? bytes : write.call(this, toBuffer(toBytes("buffer", bytes))));
} as unknown as new (encoding?: string) => StringDecoder;
StringDecoder.prototype = library.StringDecoder.prototype;
