import { isObject, type Pairs, toPairs } from "../convert.ts";

/** https://fetch.spec.whatwg.org/#headers-class */
export class Headers {
  /** The values of each lower-case name, in the order they came. */
  readonly #values = new Map<string, string[]>();

  constructor(init: Pairs = []) {
    if (!isObject(init)) throw new TypeError("Headers needs an object or a list of [name, value] pairs");
    for (const [name, value] of toPairs(init, "Headers")) this.append(name, value);
  }

  get(name: string): string | null {
    const key = normalizeName(name);
    return this.#values.get(key)?.join(key === "cookie" ? "; " : ", ") ?? null;
  }

  getSetCookie(): string[] {
    return [...(this.#values.get("set-cookie") ?? [])];
  }

  has(name: string): boolean {
    return this.#values.has(normalizeName(name));
  }

  set(name: string, value: string): void {
    this.#values.set(normalizeName(name), [normalizeValue(name, value)]);
  }

  append(name: string, value: string): void {
    const key = normalizeName(name);
    this.#values.set(key, [...(this.#values.get(key) ?? []), normalizeValue(name, value)]);
  }

  delete(name: string): void {
    this.#values.delete(normalizeName(name));
  }

  forEach(callback: (value: string, name: string, headers: Headers) => void, thisArg?: unknown): void {
    for (const [name, value] of this) callback.call(thisArg, value, name, this);
  }

  *entries(): IterableIterator<[string, string]> {
    for (const name of [...this.#values.keys()].sort()) {
      // Cookies hold commas of their own, so they are never joined.
      const values = name === "set-cookie" ? this.getSetCookie() : [this.get(name)];
      for (const value of values) if (value !== null) yield [name, value];
    }
  }

  *keys(): IterableIterator<string> {
    for (const [name] of this) yield name;
  }

  *values(): IterableIterator<string> {
    for (const [, value] of this) yield value;
  }

  [Symbol.iterator](): IterableIterator<[string, string]> {
    return this.entries();
  }

  get [Symbol.toStringTag](): string {
    return "Headers";
  }

  [Symbol.for("nodejs.util.inspect.custom")](_depth: number, _options: unknown, inspect: (value: unknown) => string): string {
    return `Headers ${inspect(Object.fromEntries(this))}`;
  }
}

/** Tells whether text can be the name of a header or of a method. */
export function isToken(text: string): boolean {
  return /^[\w!#$%&'*+.^`|~-]+$/.test(text);
}

function normalizeName(name: string): string {
  if (!isToken(`${name}`)) throw new TypeError(`${JSON.stringify(name)} is not a valid header name`);
  return `${name}`.toLowerCase();
}

function normalizeValue(name: string, value: string): string {
  const trimmed = `${value}`.replace(/^[\t\n\r ]+|[\t\n\r ]+$/g, "");
  // The value stays out of the message: it may be a secret.
  if (/[\0\n\r\u0100-\uffff]/.test(trimmed)) {
    throw new TypeError(`The header ${name} cannot hold a line break, a NUL or a character past U+00FF`);
  }
  return trimmed;
}
