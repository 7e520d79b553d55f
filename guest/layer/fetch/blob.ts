import { type BufferSource, concatBytes, isArrayBuffer, isObject, viewBytes } from "../../web/convert.ts";
import { type Content, contentOf } from "../../web/fetch/content.ts";
import { type BodyStream, streamOf } from "../../web/fetch/stream.ts";
import { decodeUtf8, encodeUtf8 } from "../../web/primitives.ts";
import { stateOf } from "../../web/state.ts";

type BlobPart = string | BufferSource | Blob;
type BlobOptions = { type?: string; endings?: "transparent" | "native" };

/** https://w3c.github.io/FileAPI/#blob-section */
export class Blob {
  readonly #bytes: Uint8Array<ArrayBuffer>;
  readonly #type: string;

  constructor(parts: Iterable<BlobPart> = [], options?: BlobOptions) {
    if (!isObject(parts)) throw new TypeError("A Blob needs a list of parts");
    this.#bytes = concatBytes([...parts].map((part) => bytesOf(part, options?.endings === "native")));
    const type = `${options?.type ?? ""}`;
    this.#type = /[^ -~]/.test(type) ? "" : type.toLowerCase();
  }

  get size(): number {
    return this.#bytes.length;
  }

  get type(): string {
    return this.#type;
  }

  slice(start?: number, end?: number, type?: string): Blob {
    return new Blob([this.#bytes.subarray(start, end)], { type });
  }

  async bytes(): Promise<Uint8Array<ArrayBuffer>> {
    return this.#bytes.slice();
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    return this.#bytes.slice().buffer;
  }

  async text(): Promise<string> {
    return decodeUtf8(this.#bytes).replace(/^\ufeff/, "");
  }

  stream(): BodyStream {
    return streamOf(() => this.#bytes) as AsyncIterable<Uint8Array> as BodyStream;
  }

  [contentOf](): Content {
    return { bytes: this.#bytes, type: this.#type };
  }

  [stateOf](): unknown[] {
    return [this.#bytes, this.#type];
  }

  get [Symbol.toStringTag](): string {
    return "Blob";
  }

  [Symbol.for("nodejs.util.inspect.custom")](_depth: number, _options: unknown, inspect: (value: unknown) => string): string {
    const { size, type } = this;
    return `${this[Symbol.toStringTag]} ${inspect("name" in this ? { size, type, name: this.name } : { size, type })}`;
  }
}

function bytesOf(part: BlobPart, hasNativeEndings: boolean): Uint8Array {
  if (part instanceof Blob) return part[contentOf]().bytes;
  if (isArrayBuffer(part) || ArrayBuffer.isView(part)) return viewBytes(part, "A Blob");
  return encodeUtf8(hasNativeEndings ? `${part}`.replaceAll("\r\n", "\n") : `${part}`);
}

/** https://w3c.github.io/FileAPI/#file-section */
export class File extends Blob {
  readonly #name: string;
  readonly #lastModified: number;
  readonly #isDated: boolean;

  constructor(parts: Iterable<BlobPart>, name: string, options?: BlobOptions & { lastModified?: number }) {
    if (name === undefined) throw new TypeError("A File needs its parts and a name");
    super(parts, options);
    this.#name = `${name}`;
    this.#lastModified = Number(options?.lastModified ?? Date.now()) || 0;
    this.#isDated = options?.lastModified !== undefined;
  }

  get name(): string {
    return this.#name;
  }

  get lastModified(): number {
    return this.#lastModified;
  }

  /** The default date is left out, or two equal files would differ whenever the clock ticked between them. */
  override [stateOf](): unknown[] {
    return [...super[stateOf](), this.#name, this.#isDated ? this.#lastModified : undefined];
  }

  override get [Symbol.toStringTag](): string {
    return "File";
  }
}
