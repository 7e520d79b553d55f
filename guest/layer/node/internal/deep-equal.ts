// The comparison behind assert.deepEqual and assert.deepStrictEqual: https://nodejs.org/api/assert.html#comparison-details

import { isArrayBuffer, viewBytes } from "../../../web/convert.ts";
import { stateOf } from "../../../web/state.ts";

type Equal = (a: unknown, b: unknown) => boolean;

const boxes = [Number, String, Boolean, BigInt, Symbol];

/** The tags of objects whose contents cannot be read, or not without using them up. Each equals only itself. */
const opaque = /^(WeakMap|WeakSet|Promise|(Async)?Generator|.*Iterator( Helper)?|(Readable|Writable|Transform)Stream)$/;

/** By tag, the getters that show what an object keeps in private fields. */
const getters = new Map([
  ["AbortSignal", ["aborted", "reason"]],
  ["TextDecoder", ["encoding", "fatal", "ignoreBOM"]],
  ["URLPattern", ["protocol", "username", "password", "hostname", "port", "pathname", "search", "hash"]],
]);

export function looselyEqual(a: unknown, b: unknown): boolean {
  // oxlint-disable-next-line eqeqeq -- this is what assert.equal means
  return a == b || Object.is(a, b);
}

export function isDeepEqual(actual: unknown, expected: unknown, strict: boolean): boolean {
  // The pairs being compared. One that comes up again is a cycle, and its first visit decides.
  const open: [object, object][] = [];
  const equal: Equal = (a, b) => {
    if (!isContainer(a) || !isContainer(b)) return strict ? Object.is(a, b) : !isContainer(a) && !isContainer(b) && looselyEqual(a, b);
    if (a === b || open.some(([left, right]) => left === a && right === b)) return true;
    if (tagOf(a) !== tagOf(b) || (strict && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b))) return false;
    open.push([a, b]);
    const same = sameContents(a, b, equal, strict) && sameProperties(a, b, equal, strict);
    open.pop();
    return same;
  };
  return equal(actual, expected);
}

function isContainer(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

function tagOf(value: object): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

/** Compares what the enumerable properties do not show. Both objects have the same tag. */
function sameContents(a: object, b: object, equal: Equal, strict: boolean): boolean {
  const same = (...keys: string[]): boolean => keys.every((key) => equal(Reflect.get(a, key), Reflect.get(b, key)));
  const sameResult = (method: PropertyKey): boolean => equal(Reflect.get(a, method)?.call(a), Reflect.get(b, method)?.call(b));
  if (Array.isArray(a)) return same("length");
  if (a instanceof Error) return same("name", "message", "cause", "errors") && "cause" in a === "cause" in b;
  if (a instanceof RegExp) return same("source", "flags", "lastIndex");
  if (a instanceof Date || boxes.some((box) => a instanceof box)) return Object.is(a.valueOf(), b.valueOf());
  if (!strict && (a instanceof Float32Array || a instanceof Float64Array)) return sameItems(a, b as Float64Array);
  if (ArrayBuffer.isView(a) || isArrayBuffer(a)) return sameItems(viewBytes(a, "assert"), viewBytes(b as ArrayBuffer, "assert"));
  if (a instanceof Map || a instanceof Set) return same("size") && sameEntries(a, b as typeof a, equal);
  // The rest keep their contents in private fields. Node compares some of them or none, by its version.
  const tag = tagOf(a);
  if (opaque.test(tag)) return false;
  if (stateOf in a || stateOf in b) return sameResult(stateOf);
  if (/^(URL|URLSearchParams|Intl\.Locale)$/.test(tag)) return sameResult("toString");
  if (tag === "Headers" || tag === "FormData") return equal([...(a as Headers)], [...(b as Headers)]);
  if (tag.startsWith("Intl.")) return sameResult("resolvedOptions");
  if (tag === "KeyObject") return sameResult("export");
  if (tag === "WeakRef") return sameResult("deref");
  return same(...(getters.get(tag) ?? []));
}

function sameItems(a: Uint8Array | Float32Array | Float64Array, b: ArrayLike<number>): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

/** Pairs each entry of a with one of b, in any order. Both have the same size. */
function sameEntries(a: Map<unknown, unknown> | Set<unknown>, b: typeof a, equal: Equal): boolean {
  const unmatched = new Map(b.entries());
  return [...a.entries()].every(([key, value]) => {
    if (unmatched.has(key) && equal(value, unmatched.get(key))) return unmatched.delete(key);
    for (const [otherKey, otherValue] of unmatched) {
      if (equal(key, otherKey) && (a instanceof Set || equal(value, otherValue))) return unmatched.delete(otherKey);
    }
    return false;
  });
}

function sameProperties(a: object, b: object, equal: Equal, strict: boolean): boolean {
  const keys = keysOf(a, strict);
  return keys.length === keysOf(b, strict).length && keys.every((key) => isEnumerable(b, key) && equal(Reflect.get(a, key), Reflect.get(b, key)));
}

function keysOf(value: object, withSymbols: boolean): PropertyKey[] {
  const names = Object.keys(value).slice(ArrayBuffer.isView(value) ? ((value as Uint8Array).length ?? 0) : 0);
  return withSymbols ? [...names, ...Object.getOwnPropertySymbols(value).filter((key) => isEnumerable(value, key))] : names;
}

function isEnumerable(value: object, key: PropertyKey): boolean {
  return Object.prototype.propertyIsEnumerable.call(value, key);
}
