// The encodings of https://encoding.spec.whatwg.org that need tables.

import { normalizeEncoding } from "@exodus/bytes/encoding-lite.js";
import { createMultibyteDecoder } from "@exodus/bytes/multi-byte.js";
import { createSinglebyteDecoder } from "@exodus/bytes/single-byte.js";
import { type LegacyCharset, useLegacyCharsets } from "../web/encoding/charsets.ts";

const multibyte = ["big5", "euc-jp", "euc-kr", "gb18030", "gbk", "iso-2022-jp", "shift_jis"];

/** The library tries the global TextDecoder before its own tables, and must be turned down. */
let isLibraryAsking = false;

function start(name: string, fatal: boolean): ReturnType<LegacyCharset["start"]> {
  isLibraryAsking = true;
  const decode = (multibyte.includes(name) ? createMultibyteDecoder : createSinglebyteDecoder)(name, !fatal);
  isLibraryAsking = false;
  return decode;
}

useLegacyCharsets((label) => {
  const name = normalizeEncoding(label);
  if (!name || name === "replacement" || isLibraryAsking) {
    throw Object.assign(new RangeError(`The "${label}" encoding is not supported`), { code: "ERR_ENCODING_NOT_SUPPORTED" });
  }
  return { name, start: (fatal) => start(name, fatal) };
});
