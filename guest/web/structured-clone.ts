import { isObject, isTypedArray } from "./convert.ts";
import { DOMException } from "./dom-exception.ts";

/** The copy of each object met so far, by which cycles and shared references are kept. */
type Copies = Map<object, object>;

type ViewConstructor = new (buffer: ArrayBufferLike, offset: number, length: number) => object;

/** https://html.spec.whatwg.org/multipage/structured-data.html#dom-structuredclone */
export function structuredClone<Value>(value: Value, options?: { transfer?: Iterable<ArrayBuffer> }): Value {
  const transfer = [...(options?.transfer ?? [])];
  transfer.forEach((buffer, index) => {
    if (!(buffer instanceof ArrayBuffer)) throw new TypeError("structuredClone can transfer only an ArrayBuffer");
    if (buffer.detached || transfer.indexOf(buffer) < index) refuse("An ArrayBuffer that is already transferred");
  });

  // A Map's iterator also visits the entries added on the way, so depth costs no stack.
  const copies: Copies = new Map();
  const result = copyOf(value, copies);
  for (const [original, copy] of copies) fill(original, copy, copies);

  for (const buffer of transfer) buffer.transfer(0);
  return result;
}

/** Gives the copy of value, which for a container is still to be filled. */
function copyOf<Value>(value: Value, copies: Copies): Value {
  if (typeof value === "symbol") refuse(String(value));
  if (!isObject(value)) return value;
  if (!copies.has(value)) copies.set(value, create(value, copies));
  return copies.get(value) as Value;
}

function create(value: object, copies: Copies): object {
  if (typeof value === "function") refuse(`The function ${value.name || "(anonymous)"}`);
  if (Array.isArray(value)) return new Array(value.length);
  if (Object.getPrototypeOf(value) === Object.prototype) return {};
  if (value instanceof Map) return new Map();
  if (value instanceof Set) return new Set();
  if (value instanceof Date) return new Date(value.getTime());
  if (value instanceof RegExp) return RegExp(value.source, value.flags); // with `new`, it would count as the layer's own pattern
  if (value instanceof Error) return createError(value);
  if (value instanceof SharedArrayBuffer) return value;
  if (value instanceof ArrayBuffer) return value.detached ? refuse("A detached ArrayBuffer") : value.slice(0);
  if (ArrayBuffer.isView(value)) {
    // The tag names the built-in type even for a subclass such as Buffer.
    const View: ViewConstructor = Reflect.get(globalThis, Reflect.get(value, Symbol.toStringTag));
    return new View(copyOf(value.buffer, copies), value.byteOffset, isTypedArray(value) ? value.length : value.byteLength);
  }
  const tag = String(Reflect.get(value, Symbol.toStringTag));
  // These cannot change, so each serves as its own copy. Naming a class would bring it into the module.
  if (/^(Blob|File|CryptoKey|KeyObject)$/.test(tag)) return value;
  if ([Number, String, Boolean, BigInt].some((type) => value instanceof type)) return Object(value.valueOf());
  if (hasHiddenState(value, tag)) refuse(`A ${tag}`);
  return {};
}

/** Reports whether the value is of a built-in class, such as URL or Promise, whose contents a copy of its fields would lose. */
function hasHiddenState(value: object, tag: string): boolean {
  const Class: unknown = Reflect.get(globalThis, tag);
  return typeof Class === "function" ? value instanceof Class : /^Intl\.|Generator$|Iterator\b/.test(tag);
}

function createError(error: Error): Error {
  const types = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];
  const Type = types.find(({ name }) => name === error.name) ?? Error;
  const copy = error instanceof DOMException
    ? new DOMException(error.message, error.name)
    : new Type(error.message, Object.hasOwn(error, "cause") ? { cause: undefined } : {});
  return Object.defineProperty(copy, "stack", { value: error.stack, writable: true, configurable: true });
}

function fill(original: object, copy: object, copies: Copies): void {
  if (original instanceof Map && copy instanceof Map) {
    for (const [key, item] of original) copy.set(copyOf(key, copies), copyOf(item, copies));
  } else if (original instanceof Set && copy instanceof Set) {
    for (const item of original) copy.add(copyOf(item, copies));
  } else if (original instanceof Error && copy instanceof Error) {
    if (Object.hasOwn(copy, "cause")) copy.cause = copyOf(original.cause, copies);
  } else if (Array.isArray(copy) || Object.getPrototypeOf(copy) === Object.prototype) {
    for (const [key, item] of Object.entries(original)) {
      // Assignment would take a key named "__proto__" for the prototype.
      Object.defineProperty(copy, key, { value: copyOf(item, copies), writable: true, enumerable: true, configurable: true });
    }
  }
}

function refuse(what: string): never {
  throw new DOMException(`${what} could not be cloned.`, "DataCloneError");
}
