import { decodeUtf8, encodeUtf8 } from "../../extism/native.ts";
import { type BufferSource, isArrayBuffer, viewBytes } from "../convert.ts";
import { URLSearchParams } from "../url/search-params.ts";
import type { Headers } from "./headers.ts";

/** What a body can be made from. The guest has no streams, blobs or forms. */
export type BodyInit = string | BufferSource | URLSearchParams;

/** Gives a body's bytes, or null if it has none, and marks it as used unless keep is set. */
export let readBody: (body: Body, options?: { keep: boolean }) => Uint8Array<ArrayBuffer> | null;

/** What Request and Response share: https://fetch.spec.whatwg.org/#body-mixin */
export class Body {
  readonly headers: Headers;
  readonly #bytes: Uint8Array<ArrayBuffer> | null;
  #used = false;

  static {
    readBody = (body, options) => {
      if (body.#used) throw new TypeError("The body has already been read; clone() it first to read it twice");
      body.#used = body.#bytes !== null && !options?.keep;
      return body.#bytes;
    };
  }

  /** It adds to headers the content type that init implies, unless they have one. */
  constructor(init: BodyInit | null | undefined, headers: Headers) {
    this.headers = headers;
    if (init === undefined || init === null) {
      this.#bytes = null;
    } else if (isArrayBuffer(init) || ArrayBuffer.isView(init)) {
      this.#bytes = viewBytes(init, "A body").slice();
    } else {
      this.#bytes = encodeUtf8(`${init}`);
      const type = init instanceof URLSearchParams ? "application/x-www-form-urlencoded" : "text/plain";
      if (!headers.has("content-type")) headers.set("content-type", `${type};charset=UTF-8`);
    }
  }

  get bodyUsed(): boolean {
    return this.#used;
  }

  async bytes(): Promise<Uint8Array<ArrayBuffer>> {
    return readBody(this) ?? new Uint8Array();
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    return (await this.bytes()).buffer;
  }

  async text(): Promise<string> {
    const text = decodeUtf8(await this.bytes());
    return text[0] === "\ufeff" ? text.slice(1) : text;
  }

  async json(): Promise<unknown> {
    return JSON.parse(await this.text());
  }
}
