// Node's encodings. They are lenient: what cannot be read is skipped, never refused.

import { asciiBytes, fromLatin1, lowBytes } from "../encoding/latin1.ts";
import { fromCodeUnits, readCodeUnits, toCodeUnits } from "../encoding/units.ts";
import { truncateUtf8 } from "../encoding/utf8.ts";
import { decodeUtf8, encodeUtf8 } from "../primitives.ts";
import { typeError } from "./errors.ts";

/** Converts between text and bytes. */
export interface Codec {
  toBytes(text: string): Uint8Array;
  toText(bytes: Uint8Array): string;
  /** Cuts bytes to limit, for an encoding that must not be cut just anywhere. */
  truncate?(bytes: Uint8Array, limit: number): Uint8Array;
}

const utf8: Codec = { toBytes: encodeUtf8, toText: decodeUtf8, truncate: truncateUtf8 };
const latin1: Codec = { toBytes: (text) => asciiBytes(text) ?? lowBytes(text), toText: fromLatin1 };
const utf16le: Codec = {
  toBytes: (text) => new Uint8Array(toCodeUnits(text).buffer),
  toText: (bytes) => fromCodeUnits(readCodeUnits(bytes)),
  truncate: (bytes, limit) => bytes.subarray(0, limit - (limit % 2)),
};

const codecs = new Map<string, Codec>([
  ["utf8", utf8],
  ["utf-8", utf8],
  ["utf16le", utf16le],
  ["utf-16le", utf16le],
  ["ucs2", utf16le],
  ["ucs-2", utf16le],
  ["latin1", latin1],
  ["binary", latin1],
  ["ascii", { toBytes: latin1.toBytes, toText: (bytes) => fromCodeUnits(bytes.map((byte) => byte & 0x7f)) }],
  ["hex", { toBytes: fromHex, toText: (bytes) => bytes.toHex() }],
  ["base64", { toBytes: fromBase64, toText: (bytes) => bytes.toBase64() }],
  ["base64url", { toBytes: (text) => fromBase64(text, "base64url"), toText: (bytes) => bytes.toBase64({ alphabet: "base64url", omitPadding: true }) }],
]);

/** Tells whether name is an encoding's. */
export function isEncoding(name: unknown): boolean {
  return typeof name === "string" && codecs.has(name.toLowerCase());
}

/** Finds an encoding by its name; UTF-8 if none is given. */
export function findCodec(name?: string): Codec {
  const codec = name ? codecs.get(`${name}`.toLowerCase()) : utf8;
  if (!codec) throw typeError("ERR_UNKNOWN_ENCODING", `Unknown encoding: ${name}. There are ${[...codecs.keys()].join(", ")}`);
  return codec;
}

function fromHex(text: string): Uint8Array {
  try {
    return Uint8Array.fromHex(text);
  } catch {
    const end = text.search(/[^\da-f]|$/i);
    return Uint8Array.fromHex(text.slice(0, end - (end % 2)));
  }
}

function fromBase64(text: string, alphabet: "base64" | "base64url" = "base64"): Uint8Array {
  try {
    return Uint8Array.fromBase64(text, { alphabet });
  } catch {
    // The engine takes only one alphabet at a time, rightly padded; tidying the text first costs more.
    const digits = text.split("=", 1)[0].replaceAll("-", "+").replaceAll("_", "/").replace(/[^A-Za-z\d+/]/g, "");
    return Uint8Array.fromBase64(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
  }
}
