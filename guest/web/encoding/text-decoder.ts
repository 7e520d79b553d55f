import { type BufferSource, concatBytes, viewBytes } from "../convert.ts";
import { type Charset, findCharset, type LegacyCharset } from "./charsets.ts";

/** https://encoding.spec.whatwg.org/#interface-textdecoder */
export class TextDecoder {
  readonly #charset: Charset | LegacyCharset;
  readonly #fatal: boolean;
  readonly #ignoreBOM: boolean;
  /** The start of a character that the previous chunk of a stream did not finish. */
  #held: Uint8Array | undefined;
  #midStream = false;
  #decodeLegacy: ReturnType<LegacyCharset["start"]> | undefined;

  constructor(label: string = "utf-8", options?: { fatal?: boolean; ignoreBOM?: boolean }) {
    this.#charset = findCharset(`${label}`);
    this.#fatal = Boolean(options?.fatal);
    this.#ignoreBOM = Boolean(options?.ignoreBOM);
  }

  get encoding(): string {
    return this.#charset.name;
  }

  get fatal(): boolean {
    return this.#fatal;
  }

  get ignoreBOM(): boolean {
    return this.#ignoreBOM;
  }

  decode(input: BufferSource = new Uint8Array(), options?: { stream?: boolean }): string {
    const chunk = viewBytes(input, "TextDecoder.decode");
    const stream = Boolean(options?.stream);
    if ("start" in this.#charset) return (this.#decodeLegacy ??= this.#charset.start(this.#fatal))(chunk, stream);
    const bytes = this.#held ? concatBytes([this.#held, chunk]) : chunk;
    const end = bytes.length - (stream ? this.#charset.unfinishedLength(bytes) : 0);
    const dropBOM = !this.#ignoreBOM && !this.#midStream;
    this.#held = end < bytes.length ? bytes.slice(end) : undefined;
    this.#midStream = stream && (this.#midStream || end > 0);

    const refuse = (): never => {
      throw Object.assign(new TypeError(`The data is not valid ${this.encoding}`), { code: "ERR_ENCODING_INVALID_ENCODED_DATA" });
    };
    const text = this.#charset.decode(bytes.subarray(0, end), this.#fatal ? refuse : undefined);
    return dropBOM && text[0] === "\ufeff" ? text.slice(1) : text;
  }

  get [Symbol.toStringTag](): string {
    return "TextDecoder";
  }
}
