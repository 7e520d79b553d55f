// The encodings that TextDecoder always reads, and their labels. guest/layer/legacy-encodings.ts adds the others.

import { decodeUtf8 } from "../primitives.ts";
import { refused } from "../refusal.ts";
import { fromLatin1 } from "./latin1.ts";
import { fromCodeUnits, readCodeUnits } from "./units.ts";
import { unfinishedLength } from "./utf8.ts";

/** One way to turn bytes into text. */
export interface Charset {
  name: string;
  /** Its other names, separated by spaces. */
  labels: string;
  /** Decodes bytes, with U+FFFD for each ill-formed sequence. If there is one, it calls onError. */
  decode(bytes: Uint8Array, onError?: () => void): string;
  /** Counts the bytes at the end that must wait for the next chunk. */
  unfinishedLength(bytes: Uint8Array): number;
}

const charsets: Charset[] = [
  {
    name: "utf-8",
    labels: "utf8 unicode-1-1-utf-8 unicode11utf8 unicode20utf8 x-unicode20utf8",
    decode: decodeUtf8,
    unfinishedLength,
  },
  {
    name: "utf-16le",
    labels: "utf-16 ucs-2 unicode unicodefeff csunicode iso-10646-ucs-2",
    decode: (bytes, onError) => fromUtf16(bytes, false, onError),
    unfinishedLength: (bytes) => unfinishedUtf16Length(bytes, false),
  },
  {
    name: "utf-16be",
    labels: "unicodefffe",
    decode: (bytes, onError) => fromUtf16(bytes, true, onError),
    unfinishedLength: (bytes) => unfinishedUtf16Length(bytes, true),
  },
  {
    name: "windows-1252",
    labels:
      "latin1 l1 ascii us-ascii ansi_x3.4-1968 cp1252 x-cp1252 cp819 ibm819 csisolatin1 " +
      "iso-8859-1 iso8859-1 iso88591 iso_8859-1 iso_8859-1:1987 iso-ir-100",
    decode: fromWindows1252,
    unfinishedLength: () => 0,
  },
];

/** An encoding that needs tables. Its decoder keeps the state of a stream, and throws a TypeError if fatal. */
export interface LegacyCharset {
  name: string;
  start(fatal: boolean): (bytes: Uint8Array, stream: boolean) => string;
}

let findLegacy = (label: string): LegacyCharset => {
  throw refused(`this module has no tables to decode "${label}", as its code asks for none; add the line \`new TextDecoder("gbk");\` to a handler's file`);
};

export function useLegacyCharsets(find: typeof findLegacy): void {
  findLegacy = find;
}

/** Finds the encoding that label names, or throws. */
export function findCharset(label: string): Charset | LegacyCharset {
  const wanted = label.trim().toLowerCase();
  return charsets.find(({ name, labels }) => name === wanted || labels.split(" ").includes(wanted)) ?? findLegacy(wanted);
}

function fromUtf16(bytes: Uint8Array, bigEndian: boolean, onError?: () => void): string {
  const end = bytes.length - unfinishedUtf16Length(bytes, bigEndian);
  const units = readCodeUnits(bytes.subarray(0, end));
  const text = fromCodeUnits(bigEndian ? units.map((unit) => (unit << 8) | (unit >> 8)) : units);
  const repaired = text.toWellFormed() + (end < bytes.length ? "\ufffd" : "");
  if (repaired !== text) onError?.();
  return repaired;
}

function unfinishedUtf16Length(bytes: Uint8Array, bigEndian: boolean): number {
  const odd = bytes.length % 2;
  const lastHighByte = bytes[bytes.length - odd - (bigEndian ? 2 : 1)];
  return (lastHighByte & 0xfc) === 0xd8 ? odd + 2 : odd;
}

/** Bytes 0x80 to 0x9F, the only ones at which Windows-1252 differs from ISO 8859-1. */
const windows1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

function fromWindows1252(bytes: Uint8Array): string {
  return fromLatin1(bytes).replace(/[\x80-\x9f]/g, (control) => windows1252[control.charCodeAt(0) - 0x80]);
}
