// A body as a stream. The web's streams are large, so a module has them only if its code names one of their classes.

import { concatBytes } from "../convert.ts";

/** The part of ReadableStream that a body relies on. */
export interface ByteStream extends AsyncIterable<Uint8Array> {
  readonly locked: boolean;
  /** Whether it has been read or cancelled. The name is that of web-streams-polyfill. */
  readonly _disturbed?: boolean;
  cancel(reason?: unknown): Promise<void>;
  getReader(): Reader;
  tee?(): [ByteStream, ByteStream];
}

declare global {
  /** `neuralis types` declares the rest. */
  interface ReadableStream<Chunk> {
    [Symbol.asyncIterator](): AsyncIterableIterator<Chunk>;
  }
}

/** What authors see. Code that uses more than ByteStream has the web's streams. */
export type BodyStream = ReadableStream<Uint8Array>;

interface Reader {
  read(): Promise<IteratorResult<Uint8Array, undefined>>;
  cancel(reason?: unknown): Promise<void>;
  releaseLock(): void;
}

interface Controller {
  byobRequest: { respond(count: number): void } | null;
  enqueue(chunk: Uint8Array): void;
  close(): void;
}

declare const ReadableStream: (new (source: { type: "bytes"; pull(controller: Controller): Promise<void> }) => ByteStream) | undefined;

/** Makes a stream whose one chunk is a copy of what `whole` gives at the first read. */
export function streamOf(whole: () => Uint8Array | Promise<Uint8Array>): ByteStream {
  if (typeof ReadableStream === "undefined") return new OneChunkStream(whole);
  return new ReadableStream({
    type: "bytes",
    async pull(controller) {
      const bytes = await whole();
      if (bytes.length > 0) controller.enqueue(bytes.slice());
      controller.close();
      controller.byobRequest?.respond(0);
    },
  });
}

/** Reads to the end. As in Node, a chunk may be text unless the source is a web stream. */
export async function readAll(source: AsyncIterable<unknown>, encode?: (text: string) => Uint8Array): Promise<Uint8Array<ArrayBuffer>> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of source) {
    const bytes = typeof chunk === "string" ? encode?.(chunk) : chunk;
    if (!(bytes instanceof Uint8Array)) throw new TypeError("Each chunk of a body's stream must be a Uint8Array");
    chunks.push(bytes);
  }
  return concatBytes(chunks);
}

/** All that code can do with a body's stream without naming a class of streams. */
class OneChunkStream implements ByteStream {
  locked = false;
  _disturbed = false;

  constructor(private readonly whole: () => Uint8Array | Promise<Uint8Array>) {}

  async cancel(): Promise<void> {
    await this.getReader().cancel();
    this.locked = false;
  }

  getReader(options?: { mode?: string }): Reader {
    if (options?.mode) throw new TypeError("The option mode of getReader is not available for a body in the sandbox");
    if (this.locked) throw new TypeError("The stream is locked to a reader");
    this.locked = true;
    return {
      read: async () => {
        const isFirst = !this._disturbed;
        this._disturbed = true;
        const value = isFirst ? (await this.whole()).slice() : undefined;
        return value?.length ? { value, done: false } : { value: undefined, done: true };
      },
      cancel: async () => void (this._disturbed = true),
      releaseLock: () => void (this.locked = false),
    };
  }

  async *values(): AsyncIterableIterator<Uint8Array> {
    const reader = this.getReader();
    try {
      const { value } = await reader.read();
      if (value) yield value;
    } finally {
      reader.releaseLock();
    }
  }

  [Symbol.asyncIterator](): AsyncIterableIterator<Uint8Array> {
    return this.values();
  }

  get [Symbol.toStringTag](): string {
    return "ReadableStream";
  }
}
