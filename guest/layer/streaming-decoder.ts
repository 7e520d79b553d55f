// The TextDecoder of extism-js reads only UTF-8, and refuses the option `stream`, by which clients read a body in chunks.

import { type BufferSource, concatBytes, viewBytes } from "../web/convert.ts";
import type * as decoding from "../web/encoding/text-decoder.ts";

declare const TextDecoder: typeof decoding.TextDecoder;

function canStream(): boolean {
  try {
    new TextDecoder().decode(new Uint8Array(), { stream: true });
    return true;
  } catch {
    return false;
  }
}

/** Counts the bytes at the end that start a character and do not finish it. */
function unfinishedLength(bytes: Uint8Array): number {
  for (let count = 1; count <= Math.min(3, bytes.length); count++) {
    const leadingOnes = Math.clz32(~(bytes[bytes.length - count] << 24));
    if (leadingOnes !== 1) return leadingOnes > count ? count : 0;
  }
  return 0;
}

if (!canStream()) {
  const decodeWhole = TextDecoder.prototype.decode;
  const streams = new WeakMap<object, { held: Uint8Array; started: boolean }>();
  TextDecoder.prototype.decode = function (input: BufferSource = new Uint8Array(), options?: { stream?: boolean }): string {
    const before = streams.get(this);
    const chunk = viewBytes(input, "TextDecoder.decode");
    const bytes = before ? concatBytes([before.held, chunk]) : chunk;
    const end = bytes.length - (options?.stream ? unfinishedLength(bytes) : 0);
    if (options?.stream) streams.set(this, { held: bytes.slice(end), started: before?.started || end > 0 });
    else streams.delete(this);
    const decoder = before?.started ? new TextDecoder("utf-8", { fatal: this.fatal, ignoreBOM: true }) : this;
    return decodeWhole.call(decoder, bytes.subarray(0, end));
  };
}
