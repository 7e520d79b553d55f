// The conversions that web APIs apply to their arguments.

/** Bytes as the web APIs accept them. */
export type BufferSource = ArrayBufferLike | ArrayBufferView;

/** Converts to a string in which each lone surrogate has become U+FFFD. */
export function toScalarString(value: unknown): string {
  return `${value}`.toWellFormed();
}

/** Tells whether value is an ArrayBuffer, shared or not. */
export function isArrayBuffer(value: unknown): value is ArrayBufferLike {
  return value instanceof ArrayBuffer || value instanceof SharedArrayBuffer;
}

/** Tells whether value is a view of bytes other than a DataView. */
export function isTypedArray(value: unknown): value is Uint8Array {
  return ArrayBuffer.isView(value) && !(value instanceof DataView);
}

/** Tells whether value can have properties of its own. */
export function isObject(value: unknown): value is object {
  return (typeof value === "object" && value !== null) || typeof value === "function";
}

/** Views the bytes of source without copying them. The caller's name is for the error. */
export function viewBytes(source: BufferSource, caller: string): Uint8Array {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (isArrayBuffer(source)) return new Uint8Array(source);
  throw new TypeError(`${caller} needs an ArrayBuffer, a typed array or a DataView`);
}

/** Joins chunks into a new array. */
export function concatBytes(chunks: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(chunks.reduce((length, chunk) => length + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    joined.set(chunk, offset);
    offset += chunk.length;
  }
  return joined;
}

/** Names and values, as a list of pairs or as a record. */
export type Pairs = Iterable<Iterable<string>> | Record<string, string>;

/** Lists the pairs that a constructor was given. The caller's name is for the error. */
export function toPairs(source: Pairs, caller: string): [string, string][] {
  if (!(Symbol.iterator in source)) return Object.entries(source);
  return Array.from(source as Iterable<Iterable<string>>, (entry) => {
    const pair = isObject(entry) ? [...entry] : [];
    if (pair.length !== 2) throw new TypeError(`${caller} needs each entry to be a [name, value] pair`);
    return [pair[0], pair[1]];
  });
}

/** Tells a class without its source: its prototype is read-only and, unlike a built-in, it has a line. */
export function isClass(value: Function): boolean {
  return Object.getOwnPropertyDescriptor(value, "prototype")?.writable === false && Reflect.get(Function.prototype, "lineNumber", value) !== undefined;
}
