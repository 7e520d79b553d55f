import { TransformStream } from "web-streams-polyfill";
import type { BufferSource } from "../web/convert.ts";
import type * as decoding from "../web/encoding/text-decoder.ts";

export * from "web-streams-polyfill";

declare const TextDecoder: typeof decoding.TextDecoder;
declare const TextEncoder: new () => { encode(text: string): Uint8Array };

/** https://encoding.spec.whatwg.org/#interface-textdecoderstream */
export class TextDecoderStream {
  readonly encoding: string;
  readonly fatal: boolean;
  readonly ignoreBOM: boolean;
  readonly readable: TransformStream<BufferSource, string>["readable"];
  readonly writable: TransformStream<BufferSource, string>["writable"];

  constructor(label?: string, options?: { fatal?: boolean; ignoreBOM?: boolean }) {
    const decoder = new TextDecoder(label, options);
    const stream = converting((chunk: BufferSource) => decoder.decode(chunk, { stream: true }), () => decoder.decode());
    ({ encoding: this.encoding, fatal: this.fatal, ignoreBOM: this.ignoreBOM } = decoder);
    ({ readable: this.readable, writable: this.writable } = stream);
  }
}

/** https://encoding.spec.whatwg.org/#interface-textencoderstream */
export class TextEncoderStream {
  readonly encoding = "utf-8";
  readonly readable: TransformStream<string, Uint8Array>["readable"];
  readonly writable: TransformStream<string, Uint8Array>["writable"];

  constructor() {
    const encoder = new TextEncoder();
    // A chunk may end between the halves of a surrogate pair.
    let held = "";
    const encode = (chunk: string): Uint8Array => {
      const text = `${held}${chunk}`;
      held = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : "";
      return encoder.encode(text.slice(0, text.length - held.length));
    };
    ({ readable: this.readable, writable: this.writable } = converting(encode, () => encoder.encode(held && "\ufffd")));
  }
}

/** Passes on what convert gives for each chunk and then what finish gives, unless it is empty. */
function converting<In, Out extends { length: number }>(convert: (chunk: In) => Out, finish: () => Out): TransformStream<In, Out> {
  const emit = (output: Out, controller: { enqueue(chunk: Out): void }): void => {
    if (output.length > 0) controller.enqueue(output);
  };
  return new TransformStream({
    transform: (chunk, controller) => emit(convert(chunk), controller),
    flush: (controller) => emit(finish(), controller),
  });
}
