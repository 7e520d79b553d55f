// The functions that internal/compiler/glue.wat gives to JavaScript. They check
// nothing, so only this folder calls them.

export interface Engine {
  /** Names the registers, and the function that serves the module's exports. */
  attach(registers: ArrayBuffer, serve: (index: number) => void): void;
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
  /** The host's monotonic clock, in nanoseconds. */
  time(): number;
  /** Runs one promise job, throwing what it throws. Gives 0 if none was waiting. */
  job(): number;
  /** Collects cyclic garbage. */
  gc(): void;
}

const handover = globalThis as { __engine?: Engine };

export const engine = handover.__engine as Engine;
delete handover.__engine;
