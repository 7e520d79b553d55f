import { type Content, contentOf, formOf } from "../../web/fetch/content.ts";
import { decodeUtf8 } from "../../web/primitives.ts";
import { Blob, File } from "./blob.ts";
import { decodeMultipart, type Entry, encodeMultipart } from "./multipart.ts";

declare const URLSearchParams: new (query: string) => Iterable<[string, string]>;

/** https://xhr.spec.whatwg.org/#interface-formdata */
export class FormData {
  #entries: Entry[] = [];

  static [formOf](content: Content): FormData {
    const form = new FormData();
    if (/^multipart\/form-data\s*;/i.test(content.type)) {
      form.#entries = decodeMultipart(content);
    } else if (/^application\/x-www-form-urlencoded\s*(;|$)/i.test(content.type)) {
      form.#entries = [...new URLSearchParams(`&${decodeUtf8(content.bytes)}`)];
    } else {
      throw new TypeError(`A body of the type ${JSON.stringify(content.type)} is not a form`);
    }
    return form;
  }

  append(name: string, value: string | Blob, filename?: string): void {
    this.#entries.push(toEntry(name, value, filename));
  }

  set(name: string, value: string | Blob, filename?: string): void {
    const entry = toEntry(name, value, filename);
    const first = this.#entries.findIndex(([key]) => key === entry[0]);
    this.delete(name);
    this.#entries.splice(first < 0 ? this.#entries.length : first, 0, entry);
  }

  delete(name: string): void {
    this.#entries = this.#entries.filter(([key]) => key !== `${name}`);
  }

  get(name: string): string | File | null {
    return this.getAll(name)[0] ?? null;
  }

  getAll(name: string): (string | File)[] {
    return this.#entries.filter(([key]) => key === `${name}`).map(([, value]) => value);
  }

  has(name: string): boolean {
    return this.get(name) !== null;
  }

  forEach(callback: (value: string | File, name: string, form: FormData) => void, thisArg?: unknown): void {
    for (const [name, value] of this) callback.call(thisArg, value, name, this);
  }

  *entries(): IterableIterator<Entry> {
    for (const [name, value] of this.#entries) yield [name, value];
  }

  *keys(): IterableIterator<string> {
    for (const [name] of this) yield name;
  }

  *values(): IterableIterator<string | File> {
    for (const [, value] of this) yield value;
  }

  [Symbol.iterator](): IterableIterator<Entry> {
    return this.entries();
  }

  [contentOf](): Content {
    return encodeMultipart(this.#entries);
  }

  get [Symbol.toStringTag](): string {
    return "FormData";
  }

  [Symbol.for("nodejs.util.inspect.custom")](_depth: number, options: unknown, inspect: (value: unknown, options: unknown) => string): string {
    const fields = [...this.keys()].map((name) => [name, this.getAll(name)] as const);
    return `FormData ${inspect(Object.fromEntries(fields.map(([name, values]) => [name, values.length > 1 ? values : values[0]])), options)}`;
  }
}

function toEntry(name: string, value: string | Blob, filename?: string): Entry {
  if (!(value instanceof Blob)) {
    if (filename !== undefined) throw new TypeError("A form's value needs to be a Blob to have a file name");
    return [`${name}`, `${value}`];
  }
  if (value instanceof File && filename === undefined) return [`${name}`, value];
  const lastModified = value instanceof File ? value.lastModified : undefined;
  return [`${name}`, new File([value], filename ?? "blob", { type: value.type, lastModified })];
}
