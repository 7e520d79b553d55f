import type { Blob } from "../../layer/fetch/blob.ts";
import type { FormData } from "../../layer/fetch/form-data.ts";
import { type BufferSource, isArrayBuffer, isObject, viewBytes } from "../convert.ts";
import { decodeUtf8, encodeUtf8 } from "../primitives.ts";
import { stateOf } from "../state.ts";
import { URLSearchParams } from "../url/search-params.ts";
import { type Content, contentOf, formOf } from "./content.ts";
import type { Headers } from "./headers.ts";
import { type BodyStream, type ByteStream, readAll, streamOf } from "./stream.ts";

/** What a body can be made from. */
export type BodyInit = string | BufferSource | URLSearchParams | Blob | FormData | AsyncIterable<Uint8Array | string>;

type Source = Uint8Array<ArrayBuffer> | ByteStream | null;

/** The runtime layer has these. */
declare const self: { Blob: typeof Blob; FormData: typeof FormData };

/** Gives what another body can be made from. Unless keep is set, that uses this one up. */
export let takeBody: (body: Body, options?: { keep: boolean }) => Source;
export let hasBody: (body: Body) => boolean;

/** What Request and Response share: https://fetch.spec.whatwg.org/#body-mixin */
export class Body {
  readonly headers: Headers;
  /** Bytes, until something asks for a stream. */
  #source: Source;
  #taken = false;

  static {
    hasBody = (body) => body.#source !== null;
    takeBody = (body, options) => {
      const source = body.#source;
      if (body.bodyUsed || (isStream(source) && source.locked)) {
        throw new TypeError("The body has already been read; clone() it first to read it twice");
      }
      body.#taken = source !== null && !options?.keep;
      if (!options?.keep || !isStream(source)) return source;
      const [own, other] = source.tee?.() ?? split(source);
      body.#source = own;
      return other;
    };
  }

  /** It adds to headers the content type that init implies, unless they have one. */
  constructor(init: BodyInit | null | undefined, headers: Headers) {
    this.headers = headers;
    const { source, type } = extract(init);
    this.#source = source;
    if (type && !headers.has("content-type")) headers.set("content-type", type);
  }

  get body(): BodyStream | null {
    const source = this.#source;
    if (source instanceof Uint8Array) {
      this.#source = streamOf(() => source);
      if (this.#taken) void this.#source.getReader().cancel();
    }
    return this.#source as BodyStream | null;
  }

  get bodyUsed(): boolean {
    return this.#taken || (isStream(this.#source) && Boolean(this.#source._disturbed));
  }

  async bytes(): Promise<Uint8Array<ArrayBuffer>> {
    const source = takeBody(this);
    return isStream(source) ? readAll(source) : (source ?? new Uint8Array());
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    return (await this.bytes()).buffer;
  }

  async text(): Promise<string> {
    return textOf(await this.bytes());
  }

  async json(): Promise<unknown> {
    const source = takeBody(this);
    // Parsed before any await, the error's stack has the caller's line.
    return JSON.parse(textOf(isStream(source) ? await readAll(source) : (source ?? new Uint8Array())));
  }

  async blob(): Promise<Blob> {
    return new self.Blob([await this.bytes()], { type: this.headers.get("content-type")?.replace(/; +/g, ";") });
  }

  async formData(): Promise<FormData> {
    return self.FormData[formOf]({ bytes: await this.bytes(), type: this.headers.get("content-type") ?? "" });
  }

  [stateOf](): unknown[] {
    return [this.#source, this.bodyUsed];
  }
}

function isStream(value: unknown): value is ByteStream {
  return isObject(value) && "getReader" in value;
}

function extract(init: BodyInit | null | undefined): { source: Source; type?: string } {
  if (init === undefined || init === null) return { source: null };
  if (isArrayBuffer(init) || ArrayBuffer.isView(init)) return { source: viewBytes(init, "A body").slice() };
  if (isStream(init)) {
    if (init.locked || init._disturbed) throw new TypeError("A body cannot be a stream that has been read");
    return { source: init };
  }
  if (isObject(init) && contentOf in init) {
    const { bytes, type }: Content = init[contentOf]();
    return { source: bytes.slice(), type };
  }
  if (isObject(init) && Symbol.asyncIterator in init) return { source: streamOf(() => readAll(init, encodeUtf8)) };
  const type = init instanceof URLSearchParams ? "application/x-www-form-urlencoded" : "text/plain";
  return { source: encodeUtf8(`${init}`), type: `${type};charset=UTF-8` };
}

function split(stream: ByteStream): [ByteStream, ByteStream] {
  let bytes: Promise<Uint8Array> | undefined;
  const whole = (): Promise<Uint8Array> => (bytes ??= readAll(stream));
  return [streamOf(whole), streamOf(whole)];
}

function textOf(bytes: Uint8Array<ArrayBuffer>): string {
  const text = decodeUtf8(bytes);
  return text[0] === "\ufeff" ? text.slice(1) : text;
}
