import { encodeUtf8 } from "./utf8.ts";

export type Binary = ArrayBufferLike | ArrayBufferView;

/** Tells whether a value is a buffer or a view of one. */
export function isBinary(value: unknown): value is Binary {
  return ArrayBuffer.isView(value) || value instanceof ArrayBuffer || value instanceof SharedArrayBuffer;
}

/** Views a buffer's bytes. `what` names the caller, for the error. */
export function bytesOf(value: Binary, what: string): Uint8Array {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  if (value instanceof ArrayBuffer || value instanceof SharedArrayBuffer) return new Uint8Array(value);
  throw new TypeError(`${what} takes an ArrayBuffer, not ${kindOf(value)}`);
}

/** Encodes a string, and refuses anything else. */
export function bytesOfText(value: string, what: string): Uint8Array {
  if (typeof value !== "string") throw new TypeError(`${what} takes a string, not ${kindOf(value)}`);
  return encodeUtf8(value);
}

/** Takes either a string or a buffer. */
export function bytesOfEither(value: string | Binary, what: string): Uint8Array {
  return typeof value === "string" ? encodeUtf8(value) : bytesOf(value, what);
}

/** Names a value's type, for an error. */
export function kindOf(value: unknown): string {
  return value === null ? "null" : typeof value;
}
