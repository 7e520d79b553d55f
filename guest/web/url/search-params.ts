import { isObject, type Pairs, toPairs, toScalarString } from "../convert.ts";
import { formEncode, percentDecode } from "./percent.ts";

type Pair = [name: string, value: string];

/** Fills params from a URL's query, and has it report each later change. For URL alone. */
export let bindToQuery: (params: URLSearchParams, query: string, onChange: () => void) => void;

/** https://url.spec.whatwg.org/#interface-urlsearchparams */
export class URLSearchParams {
  #pairs: Pair[];
  #onChange: (() => void) | undefined;

  static {
    bindToQuery = (params, query, onChange) => {
      params.#pairs = parseQuery(query);
      params.#onChange = onChange;
    };
  }

  constructor(init: string | Pairs = "") {
    this.#pairs = isObject(init)
      ? toPairs(init, "URLSearchParams").map(([name, value]) => toPair(name, value))
      : parseQuery(toScalarString(init).replace(/^\?/, ""));
  }

  get size(): number {
    return this.#pairs.length;
  }

  get(name: string): string | null {
    return this.#pairs.find(matching(name))?.[1] ?? null;
  }

  getAll(name: string): string[] {
    return this.#pairs.filter(matching(name)).map(([, value]) => value);
  }

  has(name: string, value?: string): boolean {
    return this.#pairs.some(matching(name, value));
  }

  append(name: string, value: string): void {
    this.#pairs.push(toPair(name, value));
    this.#onChange?.();
  }

  set(name: string, value: string): void {
    const matches = matching(name);
    const first = this.#pairs.findIndex(matches);
    this.#pairs = this.#pairs.filter((pair) => !matches(pair));
    this.#pairs.splice(first < 0 ? this.size : first, 0, toPair(name, value));
    this.#onChange?.();
  }

  delete(name: string, value?: string): void {
    const matches = matching(name, value);
    this.#pairs = this.#pairs.filter((pair) => !matches(pair));
    this.#onChange?.();
  }

  sort(): void {
    this.#pairs.sort(([a], [b]) => (a < b ? -1 : a > b ? 1 : 0));
    this.#onChange?.();
  }

  forEach(callback: (value: string, name: string, params: URLSearchParams) => void, thisArg?: unknown): void {
    for (const [name, value] of this) callback.call(thisArg, value, name, this);
  }

  *entries(): IterableIterator<Pair> {
    // By index, because the caller may change the list on the way.
    for (let index = 0; index < this.#pairs.length; index++) yield [...this.#pairs[index]];
  }

  *keys(): IterableIterator<string> {
    for (const [name] of this) yield name;
  }

  *values(): IterableIterator<string> {
    for (const [, value] of this) yield value;
  }

  [Symbol.iterator](): IterableIterator<Pair> {
    return this.entries();
  }

  toString(): string {
    return this.#pairs.map((pair) => `${formEncode(pair[0])}=${formEncode(pair[1])}`).join("&");
  }

  get [Symbol.toStringTag](): string {
    return "URLSearchParams";
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return `URLSearchParams { ${this} }`;
  }
}

function toPair(name: string, value: string): Pair {
  return [toScalarString(name), toScalarString(value)];
}

function matching(name: string, value?: string): (pair: Pair) => boolean {
  const wanted = toPair(name, `${value}`);
  return (pair) => pair[0] === wanted[0] && (value === undefined || pair[1] === wanted[1]);
}

function parseQuery(query: string): Pair[] {
  const fields = query.replaceAll("+", " ").split("&").filter(Boolean);
  return fields.map((field) => {
    const [name] = field.split("=", 1);
    return [percentDecode(name), percentDecode(field.slice(name.length + 1))];
  });
}
