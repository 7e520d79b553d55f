// https://streams.spec.whatwg.org/
// As in TypeScript's own library, a global is a var and a chunk may be anything.
/* oxlint-disable no-var, typescript/no-explicit-any */

interface QueuingStrategy<Chunk = any> {
  highWaterMark?: number;
  size?(chunk: Chunk): number;
}

interface StreamPipeOptions {
  preventAbort?: boolean;
  preventCancel?: boolean;
  preventClose?: boolean;
  signal?: AbortSignal;
}

interface UnderlyingSource<Chunk = any, Controller = ReadableStreamDefaultController<Chunk>> {
  start?(controller: Controller): unknown;
  pull?(controller: Controller): unknown;
  cancel?(reason?: unknown): unknown;
}

interface UnderlyingSink<Chunk = any> {
  start?(controller: WritableStreamDefaultController): unknown;
  write?(chunk: Chunk, controller: WritableStreamDefaultController): unknown;
  close?(): unknown;
  abort?(reason?: unknown): unknown;
}

interface Transformer<In = any, Out = any> {
  start?(controller: TransformStreamDefaultController<Out>): unknown;
  transform?(chunk: In, controller: TransformStreamDefaultController<Out>): unknown;
  flush?(controller: TransformStreamDefaultController<Out>): unknown;
  cancel?(reason?: unknown): unknown;
}

type ReadableStreamReadResult<Chunk> = { done: false; value: Chunk } | { done: true; value: undefined };

interface ReadableStream<Chunk = any> {
  readonly locked: boolean;
  cancel(reason?: unknown): Promise<void>;
  getReader(options: { mode: "byob" }): ReadableStreamBYOBReader;
  getReader(): ReadableStreamDefaultReader<Chunk>;
  pipeThrough<Out>(pair: { readable: ReadableStream<Out>; writable: WritableStream<Chunk> }, options?: StreamPipeOptions): ReadableStream<Out>;
  pipeTo(destination: WritableStream<Chunk>, options?: StreamPipeOptions): Promise<void>;
  tee(): [ReadableStream<Chunk>, ReadableStream<Chunk>];
  values(options?: { preventCancel?: boolean }): AsyncIterableIterator<Chunk>;
  [Symbol.asyncIterator](): AsyncIterableIterator<Chunk>;
}
declare var ReadableStream: {
  prototype: ReadableStream;
  new (
    source: UnderlyingSource<Uint8Array, ReadableByteStreamController> & { type: "bytes"; autoAllocateChunkSize?: number },
    strategy?: { highWaterMark?: number },
  ): ReadableStream<Uint8Array>;
  new <Chunk = any>(source?: UnderlyingSource<Chunk>, strategy?: QueuingStrategy<Chunk>): ReadableStream<Chunk>;
  from<Chunk>(chunks: Iterable<Chunk> | AsyncIterable<Chunk>): ReadableStream<Chunk>;
};

interface ReadableStreamDefaultReader<Chunk = any> {
  readonly closed: Promise<void>;
  cancel(reason?: unknown): Promise<void>;
  read(): Promise<ReadableStreamReadResult<Chunk>>;
  releaseLock(): void;
}
declare var ReadableStreamDefaultReader: new <Chunk>(stream: ReadableStream<Chunk>) => ReadableStreamDefaultReader<Chunk>;

interface ReadableStreamBYOBReader extends Omit<ReadableStreamDefaultReader, "read"> {
  read<View extends ArrayBufferView>(view: View, options?: { min?: number }): Promise<{ done: false; value: View } | { done: true; value?: View }>;
}
declare var ReadableStreamBYOBReader: new (stream: ReadableStream<Uint8Array>) => ReadableStreamBYOBReader;

interface ReadableStreamBYOBRequest {
  readonly view: ArrayBufferView | null;
  respond(bytesWritten: number): void;
  respondWithNewView(view: ArrayBufferView): void;
}
declare var ReadableStreamBYOBRequest: abstract new () => ReadableStreamBYOBRequest;

interface ReadableStreamDefaultController<Chunk = any> {
  readonly desiredSize: number | null;
  close(): void;
  enqueue(chunk: Chunk): void;
  error(reason?: unknown): void;
}
declare var ReadableStreamDefaultController: abstract new () => ReadableStreamDefaultController;

interface ReadableByteStreamController extends ReadableStreamDefaultController<ArrayBufferView> {
  readonly byobRequest: ReadableStreamBYOBRequest | null;
}
declare var ReadableByteStreamController: abstract new () => ReadableByteStreamController;

interface WritableStream<Chunk = any> {
  readonly locked: boolean;
  abort(reason?: unknown): Promise<void>;
  close(): Promise<void>;
  getWriter(): WritableStreamDefaultWriter<Chunk>;
}
declare var WritableStream: {
  prototype: WritableStream;
  new <Chunk = any>(sink?: UnderlyingSink<Chunk>, strategy?: QueuingStrategy<Chunk>): WritableStream<Chunk>;
};

interface WritableStreamDefaultWriter<Chunk = any> {
  readonly closed: Promise<void>;
  readonly desiredSize: number | null;
  readonly ready: Promise<void>;
  abort(reason?: unknown): Promise<void>;
  close(): Promise<void>;
  releaseLock(): void;
  write(chunk: Chunk): Promise<void>;
}
declare var WritableStreamDefaultWriter: new <Chunk>(stream: WritableStream<Chunk>) => WritableStreamDefaultWriter<Chunk>;

interface WritableStreamDefaultController {
  readonly signal: AbortSignal;
  error(reason?: unknown): void;
}
declare var WritableStreamDefaultController: abstract new () => WritableStreamDefaultController;

interface TransformStream<In = any, Out = any> {
  readonly readable: ReadableStream<Out>;
  readonly writable: WritableStream<In>;
}
declare var TransformStream: {
  prototype: TransformStream;
  new <In = any, Out = any>(transformer?: Transformer<In, Out>, writable?: QueuingStrategy<In>, readable?: QueuingStrategy<Out>): TransformStream<In, Out>;
};

interface TransformStreamDefaultController<Out = any> {
  readonly desiredSize: number | null;
  enqueue(chunk: Out): void;
  error(reason?: unknown): void;
  terminate(): void;
}
declare var TransformStreamDefaultController: abstract new () => TransformStreamDefaultController;

declare var ByteLengthQueuingStrategy: new (init: { highWaterMark: number }) => Required<QueuingStrategy<ArrayBufferView>>;
declare var CountQueuingStrategy: new (init: { highWaterMark: number }) => Required<QueuingStrategy>;

interface TextDecoderStream extends TransformStream<ArrayBufferLike | ArrayBufferView, string> {
  readonly encoding: string;
  readonly fatal: boolean;
  readonly ignoreBOM: boolean;
}
declare var TextDecoderStream: new (label?: string, options?: { fatal?: boolean; ignoreBOM?: boolean }) => TextDecoderStream;

interface TextEncoderStream extends TransformStream<string, Uint8Array> {
  readonly encoding: "utf-8";
}
declare var TextEncoderStream: new () => TextEncoderStream;
