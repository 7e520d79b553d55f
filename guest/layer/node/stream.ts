// https://nodejs.org/api/stream.html. The library is cut from Node's source.

import Library from "readable-stream/lib/stream.js";
import type { EventEmitter } from "./events.ts";
import { withLacking } from "./internal/lacking.ts";

// oxlint-disable-next-line no-explicit-any -- a stream in object mode carries any value
type Chunk = any;
type Done = (error?: Error | null) => void;
type Step<Result> = (chunk: Chunk) => Result | Promise<Result>;

export type TransformCallback = (error?: Error | null, chunk?: Chunk) => void;
/** A stream, an iterable, or a function from one iterable to the next. */
export type Stage = Stream | Iterable<Chunk> | AsyncIterable<Chunk> | ((source: AsyncIterable<Chunk>) => unknown);

export interface Options<Self> {
  objectMode?: boolean;
  readableObjectMode?: boolean;
  writableObjectMode?: boolean;
  highWaterMark?: number;
  encoding?: string;
  decodeStrings?: boolean;
  autoDestroy?: boolean;
  signal?: AbortSignal;
  construct?(this: Self, done: Done): void;
  read?(this: Self, size: number): void;
  write?(this: Self, chunk: Chunk, encoding: string, done: Done): void;
  final?(this: Self, done: Done): void;
  transform?(this: Self, chunk: Chunk, encoding: string, done: TransformCallback): void;
  flush?(this: Self, done: TransformCallback): void;
  destroy?(this: Self, error: Error | null, done: Done): void;
}

export interface Stream extends EventEmitter {
  readonly destroyed: boolean;
  destroy(error?: Error): this;
  pipe<Target extends Writable>(target: Target, options?: { end?: boolean }): Target;
}

export interface Readable extends Stream, AsyncIterable<Chunk> {
  readonly readable: boolean;
  readonly readableEnded: boolean;
  read(size?: number): Chunk;
  push(chunk: Chunk, encoding?: string): boolean;
  unshift(chunk: Chunk): void;
  setEncoding(encoding: string): this;
  pause(): this;
  resume(): this;
  isPaused(): boolean;
  unpipe(target?: Writable): this;
  map(step: Step<unknown>): Readable;
  flatMap(step: Step<unknown>): Readable;
  filter(step: Step<boolean>): Readable;
  take(count: number): Readable;
  drop(count: number): Readable;
  forEach(step: Step<void>): Promise<void>;
  reduce<Sum>(step: (sum: Sum, chunk: Chunk) => Sum | Promise<Sum>, start?: Sum): Promise<Sum>;
  toArray(): Promise<Chunk[]>;
}

export interface Writable extends Stream {
  readonly writable: boolean;
  readonly writableEnded: boolean;
  readonly writableFinished: boolean;
  write(chunk: Chunk, encoding?: string | Done, done?: Done): boolean;
  end(chunk?: Chunk, encoding?: string | Done, done?: Done): this;
  cork(): void;
  uncork(): void;
}

export interface Duplex extends Readable, Writable {}
export type Transform = Duplex;
export type PassThrough = Duplex;

type Class<Self> = new (options?: Options<Self>) => Self;

export const Stream: new () => Stream = Library;
export const Readable: Class<Readable> & { from(chunks: Iterable<Chunk> | AsyncIterable<Chunk>, options?: Options<Readable>): Readable } = Library.Readable;
export const Writable: Class<Writable> = Library.Writable;
export const Duplex: Class<Duplex> & { from(source: Stage): Duplex } = Library.Duplex;
export const Transform: Class<Transform> = Library.Transform;
export const PassThrough: Class<PassThrough> = Library.PassThrough;
export const pipeline: (...stages: [...Stage[], Done]) => Stream = Library.pipeline;
export const compose: (...stages: Stage[]) => Duplex = Library.compose;
export const finished: (stream: Stream, done: Done) => () => void = Library.finished;
export const addAbortSignal: <Target extends Stream>(signal: AbortSignal, stream: Target) => Target = Library.addAbortSignal;
export const isErrored: (stream: Stream) => boolean = Library.isErrored;
export const isReadable: (stream: Stream) => boolean = Library.isReadable;
export const promises: {
  pipeline(...stages: (Stage | { signal?: AbortSignal; end?: boolean })[]): Promise<void>;
  finished(stream: Stream, options?: { signal?: AbortSignal }): Promise<void>;
} = Library.promises;

// The library lacks Node's bridges to web streams. Reading one needs no more than its iterator.
Library.Readable.fromWeb = (stream: AsyncIterable<Chunk>, options?: Options<Readable>): Readable => Readable.from(stream, { objectMode: false, ...options });
withLacking("stream.Readable", Library.Readable, ["toWeb"]);
withLacking("stream.Writable", Library.Writable, ["fromWeb", "toWeb"]);
withLacking("stream.Duplex", Library.Duplex, ["fromWeb", "toWeb"]);

const members = { Stream, Readable, Writable, Duplex, Transform, PassThrough, pipeline, compose, finished, addAbortSignal, isErrored, isReadable, promises };

export default Library as typeof Stream & typeof members;
