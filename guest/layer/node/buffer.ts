// https://nodejs.org/api/buffer.html

import type { Buffer as Implemented } from "../../web/buffer/buffer.ts";
import { type BufferSource, viewBytes } from "../../web/convert.ts";

export { Blob, File } from "../fetch/blob.ts";

export type Buffer = Implemented;
export const Buffer: typeof Implemented = globalThis.Buffer;
export const SlowBuffer: typeof Implemented = Buffer;
export const atob: (base64: string) => string = globalThis.atob;
export const btoa: (binary: string) => string = globalThis.btoa;

/** The engine's limits. */
export const kMaxLength: number = 2 ** 31 - 1;
export const kStringMaxLength: number = 2 ** 30 - 1;
export const constants: { MAX_LENGTH: number; MAX_STRING_LENGTH: number } = { MAX_LENGTH: kMaxLength, MAX_STRING_LENGTH: kStringMaxLength };
export const INSPECT_MAX_BYTES: number = 50;

export function isAscii(source: BufferSource): boolean {
  return viewBytes(source, "buffer.isAscii").every((byte) => byte < 0x80);
}

export function isUtf8(source: BufferSource): boolean {
  const bytes = Buffer.from(viewBytes(source, "buffer.isUtf8"));
  return Buffer.from(bytes.toString()).equals(bytes);
}
