import { type BufferSource, isArrayBuffer, isObject, viewBytes } from "../convert.ts";
import { findCodec, isEncoding } from "./codecs.ts";
import { checkBytes, checkInteger, rangeError, typeError } from "./errors.ts";
import { numberMethods } from "./numbers.ts";
import { compareBytes, findBytes } from "./search.ts";

/** What can be searched for, or filled with. */
type Pattern = string | number | Uint8Array;

/** Uint8Array without its static members, of which Buffer gives `from` another meaning. */
const Bytes: new (buffer: ArrayBufferLike, offset?: number, length?: number) => Uint8Array = Uint8Array;

/** Node's Buffer: https://nodejs.org/api/buffer.html */
export class Buffer extends Bytes {
  // The bundler renames a class that mentions itself.
  static override readonly name: string = "Buffer";

  static {
    for (const [name, value] of Object.entries(numberMethods())) {
      Object.defineProperty(this.prototype, name, { value, writable: true, configurable: true });
    }
    // Libraries write `new Buffer.from(…)`, which Node's plain functions allow and a method does not.
    for (const name of ["from", "alloc", "allocUnsafe", "allocUnsafeSlow", "concat"]) {
      const method = Reflect.get(this, name) as (...args: unknown[]) => Buffer;
      Reflect.set(this, name, function (...args: unknown[]): Buffer {
        return method(...args);
      });
    }
    // Libraries such as safer-buffer copy the static methods with for-in.
    for (const name of Object.getOwnPropertyNames(this)) {
      if (typeof Reflect.get(this, name) === "function") Object.defineProperty(this, name, { enumerable: true });
    }
  }

  static from(value: unknown, encodingOrOffset?: string | number, length?: number): Buffer {
    if (typeof value === "string") return wrap(toBytes(value, encodingOrOffset));
    if (isArrayBuffer(value)) return new Buffer(value, Number(encodingOrOffset) || 0, length);
    if (isObject(value)) {
      const primitive = value.valueOf?.();
      if (typeof primitive === "string") return Buffer.from(primitive, encodingOrOffset);
      // A list of bytes, or what toJSON made of one.
      const list = "length" in value ? value : Reflect.get(value, "type") === "Buffer" && Reflect.get(value, "data");
      if (list) return wrap(new Uint8Array(list as ArrayLike<number>));
    }
    throw typeError("ERR_INVALID_ARG_TYPE", "Buffer.from needs a string, an ArrayBuffer or a list of bytes");
  }

  static alloc(size: number, fill?: Pattern, encoding?: string): Buffer {
    const buffer = new Buffer(checkInteger("size", typeof size === "number" ? Math.trunc(size) : size, 0));
    return fill === undefined ? buffer : buffer.fill(fill, 0, buffer.length, encoding);
  }

  static allocUnsafe(size: number): Buffer {
    return Buffer.alloc(size);
  }

  static allocUnsafeSlow(size: number): Buffer {
    return Buffer.alloc(size);
  }

  static concat(list: readonly Uint8Array[], totalLength?: number): Buffer {
    if (!Array.isArray(list)) throw typeError("ERR_INVALID_ARG_TYPE", "Buffer.concat needs an array of buffers");
    const parts = list.map((part) => checkBytes("list's item", part));
    const joined = Buffer.alloc(parts.length && (totalLength ?? parts.reduce((length, part) => length + part.length, 0)));
    let offset = 0;
    for (const part of parts) offset += copyFitting(part, joined, offset);
    return joined;
  }

  static byteLength(value: string | BufferSource, encoding?: string): number {
    if (typeof value !== "string") return viewBytes(value, "Buffer.byteLength").length;
    return toBytes(value, isEncoding(encoding) ? encoding : undefined).length;
  }

  static compare(a: Uint8Array, b: Uint8Array): number {
    return compareBytes(checkBytes("first argument", a), checkBytes("second argument", b));
  }

  static isBuffer(value: unknown): value is Buffer {
    return value instanceof Buffer;
  }

  static isEncoding(name: unknown): boolean {
    return isEncoding(name);
  }

  /** Takes what Uint8Array's does, as subarray and map need, and also a string, as old libraries do. */
  constructor(value: number | string | ArrayLike<number> | ArrayBufferLike, offsetOrEncoding?: number | string, length?: number) {
    const source = typeof value === "string" ? toBytes(value, offsetOrEncoding) : value;
    super(source as ArrayBufferLike, offsetOrEncoding as number, length);
  }

  override toString(encoding?: string, start: number = 0, end: number = this.length): string {
    const part = this.subarray(Math.max(start, 0), Math.max(end, 0));
    return part.length > 0 ? findCodec(encoding).toText(part) : "";
  }

  toJSON(): { type: "Buffer"; data: number[] } {
    return { type: "Buffer", data: Array.from(this) };
  }

  /** Takes an offset and a length, or fewer, and then an encoding. */
  write(text: string, ...options: (number | string | undefined)[]): number {
    if (typeof text !== "string") throw typeError("ERR_INVALID_ARG_TYPE", `Buffer.write needs a string, not ${typeof text}`);
    const [encoding, offset = 0, length = this.length] = splitEncoding(options);
    const room = this.length - checkInteger("offset", offset, 0, this.length);
    const limit = Math.min(room, checkInteger("length", length, 0, this.length));
    const codec = findCodec(encoding);
    const bytes = codec.toBytes(text);
    return copyFitting(codec.truncate?.(bytes, limit) ?? bytes.subarray(0, limit), this, offset);
  }

  /** Takes a start and an end, or fewer, and then an encoding. */
  override fill(value: Pattern, ...options: (number | string | undefined)[]): this {
    const [encoding, start = 0, end = this.length] = splitEncoding(options);
    const target = this.subarray(checkInteger("offset", start, 0), checkInteger("end", end, 0, this.length));
    const pattern = value ? patternBytes(value, encoding) : Uint8Array.of(0);
    if (pattern.length === 0 && target.length > 0) throw typeError("ERR_INVALID_ARG_VALUE", "The value to fill with has no bytes");
    for (let filled = copyFitting(pattern, target, 0); filled < target.length; filled *= 2) target.copyWithin(filled, 0, filled);
    return this;
  }

  copy(target: Uint8Array, targetStart: number = 0, start: number = 0, end: number = this.length): number {
    const source = this.subarray(checkInteger("sourceStart", Math.trunc(start), 0, this.length), checkInteger("sourceEnd", Math.trunc(end), 0));
    return copyFitting(source, checkBytes("target", target), checkInteger("targetStart", Math.trunc(targetStart), 0));
  }

  /** Shares its bytes with this buffer, unlike a Uint8Array's. */
  override slice(start?: number, end?: number): Uint8Array<ArrayBuffer> {
    return this.subarray(start, end) as Uint8Array<ArrayBuffer>;
  }

  equals(other: Uint8Array): boolean {
    return checkBytes("other buffer", other).length === this.length && compareBytes(this, other) === 0;
  }

  compare(target: Uint8Array, targetStart?: number, targetEnd?: number, start?: number, end?: number): number {
    return compareBytes(checkedRange(this, start, end), checkedRange(checkBytes("target", target), targetStart, targetEnd));
  }

  override indexOf(value: Pattern, offset?: number | string, encoding?: string): number {
    return search(this, 1, value, [offset, encoding]);
  }

  override lastIndexOf(value: Pattern, offset?: number | string, encoding?: string): number {
    return search(this, -1, value, [offset, encoding]);
  }

  override includes(value: Pattern, offset?: number | string, encoding?: string): boolean {
    return this.indexOf(value, offset, encoding) >= 0;
  }

  swap16(): this {
    return swap(this, 2);
  }

  swap32(): this {
    return swap(this, 4);
  }

  swap64(): this {
    return swap(this, 8);
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    const shown = this.subarray(0, 50);
    const rest = this.length - shown.length;
    const more = rest ? ` ... ${rest} more byte${rest > 1 ? "s" : ""}` : "";
    return `<Buffer ${shown.toHex().replace(/..(?!$)/g, "$& ")}${more}>`;
  }
}

function wrap(bytes: Uint8Array): Buffer {
  return new Buffer(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Encodes text. An encoding that is no string is ignored, as `texts.map(Buffer.from)` needs. */
function toBytes(text: string, encoding: unknown): Uint8Array {
  return findCodec(typeof encoding === "string" ? encoding : undefined).toBytes(text);
}

function patternBytes(value: Pattern, encoding?: string): Uint8Array {
  if (typeof value === "number") return Uint8Array.of(value);
  return typeof value === "string" ? toBytes(value, encoding) : checkBytes("value", value);
}

/** Separates the encoding, which may follow any number of optional numbers, from those numbers. */
function splitEncoding(options: (number | string | undefined)[]): [string | undefined, ...(number | undefined)[]] {
  return [options.find((option) => typeof option === "string"), ...options.filter((option) => typeof option !== "string")];
}

/** Copies as much of source as fits at offset, and tells how much that was. */
function copyFitting(source: Uint8Array, target: Uint8Array, offset: number): number {
  const count = Math.min(source.length, target.length - offset);
  if (count <= 0) return 0;
  target.set(count < source.length ? source.subarray(0, count) : source, offset);
  return count;
}

function checkedRange(bytes: Uint8Array, start: number = 0, end: number = bytes.length): Uint8Array {
  return bytes.subarray(checkInteger("start", start, 0), checkInteger("end", end, 0, bytes.length));
}

function search(buffer: Buffer, step: 1 | -1, value: Pattern, options: (number | string | undefined)[]): number {
  const [encoding, offset] = splitEncoding(options);
  return findBytes(buffer, patternBytes(value, encoding), Number(offset), step);
}

function swap<Target extends Buffer>(buffer: Target, size: number): Target {
  if (buffer.length % size) throw rangeError("ERR_INVALID_BUFFER_SIZE", `The buffer's length must be a multiple of ${size}`);
  for (let start = 0; start < buffer.length; start += size) buffer.subarray(start, start + size).reverse();
  return buffer;
}
