// What the compiler and its glue.wat hand to JavaScript. The functions check
// nothing, so only this folder calls them.

export type NumberType = "i32" | "i64" | "f32" | "f64";

export interface Signature {
  name: string;
  params: NumberType[];
  result?: NumberType;
}

/** How the module was linked. A function's index is its place in its list, and `host` follows `env`. */
export interface Layout {
  env: string[];
  host: Signature[];
  exports: Signature[];
  /** In bytes. */
  heapLimit: number;
}

export interface Engine {
  /** `Layout`, as JSON. */
  layout: string;
  /** Set by the guest, and called by the compiler when the program has loaded or thrown. */
  finish: (...thrown: unknown[]) => string;
  /** Set by the guest, and called by the compiler in place of `finish`, with the bytecode that an instance is to run. */
  deferScript: (script: Uint8Array) => void;
  /** The same for stages. Each is what it has returned or, if it has not run, its bytecode. */
  deferStages: (...stages: unknown[]) => void;

  /**
   * Names the registers, what serves the exports, what fails a call after a throw that `serve` could not catch,
   * and what is told of rejections.
   */
  attach(
    registers: ArrayBuffer,
    serve: (index: number) => void,
    abort: (thrown: unknown) => void,
    trackRejection: (promise: object, ...reason: unknown[]) => void,
  ): void;
  /** Evaluates a compiled script, and returns its last value. */
  bytecode(script: Uint8Array): unknown;
  /** Calls an import. Its arguments and its result are in the registers. */
  call(index: number): void;
  /** Fills `bytes` from the arena address in the first register. */
  load(bytes: Uint8Array): void;
  /** Copies `bytes` to the arena address in the first register. */
  store(bytes: Uint8Array): void;
  /** UTF-8, except that a lone surrogate is written like any other code point. */
  encode(text: string): Uint8Array<ArrayBuffer>;
  /** The reverse of `encode`. */
  decode(bytes: Uint8Array): string;
  /** Fills `bytes` from the host's source of randomness. */
  random(bytes: Uint8Array): void;
  /**
   * Runs a SHA function over whole blocks. `state` is 64 bytes of big-endian words.
   * `table` is 640 bytes of SHA-512's round constants, as pairs of 32-bit words, and 640 of scratch.
   */
  hash(blocks: Uint8Array, state: Uint8Array, table: Uint8Array, family: 1 | 256 | 512): void;
  /** The host's monotonic clock, in nanoseconds. */
  time(): number;
  /** Sleeps for that many nanoseconds. */
  pause(nanoseconds: number): void;
  /** Returns 0 if no promise job is waiting. */
  isJobPending(): number;
  /** Returns and forgets the error of the first stack overflow. */
  overflow(): Error | undefined;
  /** Runs one promise job, throwing what it throws. Gives 0 if none was waiting. */
  job(): number;
  /** Collects cyclic garbage. Gives the size, in bytes, that the memory has grown to. */
  gc(): number;
}

const handover = globalThis as { __engine?: Engine };

export const engine = handover.__engine as Engine;
delete handover.__engine;

export const layout = JSON.parse(engine.layout) as Layout;
