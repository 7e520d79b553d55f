// The SHA family (FIPS 180-4), around the glue's block functions.

import type { Hash, ShaName } from "../web/crypto/hash.ts";
import { engine } from "./engine.ts";
import { primeRoots } from "./sha-constants.ts";

let table: Uint8Array | undefined;

/** Runs a block function over whole blocks. The state is 64 bytes of big-endian words; the glue checks no sizes. */
function compress(family: 1 | 256 | 512, state: Uint8Array, blocks: Uint8Array): void {
  if (!table) {
    table = new Uint8Array(1280);
    table.set(new Uint8Array(primeRoots(3).buffer));
  }
  engine.hash(blocks, state, table, family);
}

const variants = {
  "SHA-1": { family: 1, size: 20, start: () => Int32Array.of(0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0) },
  "SHA-256": { family: 256, size: 32, start: () => primeRoots(2).slice(0, 16).filter((_, index) => index % 2 === 0) },
  "SHA-384": { family: 512, size: 48, start: () => primeRoots(2).slice(16, 32) },
  "SHA-512": { family: 512, size: 64, start: () => primeRoots(2).slice(0, 16) },
} as const;

/** A hash in progress. */
export class Sha implements Hash {
  readonly blockSize: number;
  private readonly name: ShaName;
  readonly #state: Uint8Array<ArrayBuffer>;
  /** The unfinished block, with room for the padding. */
  private readonly tail: Uint8Array<ArrayBuffer>;
  private length: number;

  /** Starts a hash, or continues a copy of another. */
  constructor(name: ShaName, from?: Sha) {
    this.name = name;
    this.blockSize = variants[name].family === 512 ? 128 : 64;
    this.#state = from ? new Uint8Array(from.#state) : startState(name);
    this.tail = from ? new Uint8Array(from.tail) : new Uint8Array(2 * this.blockSize);
    this.length = from ? from.length : 0;
  }

  clone(): Sha {
    return new Sha(this.name, this);
  }

  update(bytes: Uint8Array): this {
    const { blockSize, tail } = this;
    const held = this.length % blockSize;
    this.length += bytes.length;
    if (held + bytes.length < blockSize) {
      tail.set(bytes, held);
      return this;
    }
    const end = bytes.length - (this.length % blockSize);
    tail.set(bytes.subarray(0, blockSize - held), held);
    this.run(tail.subarray(0, blockSize));
    this.run(bytes.subarray(blockSize - held, end));
    tail.fill(0).set(bytes.subarray(end));
    return this;
  }

  /** Pads the message with a set bit, zeros and its length in bits. The hash cannot be used afterwards. */
  digest(): Uint8Array<ArrayBuffer> {
    const { blockSize, tail } = this;
    const held = this.length % blockSize;
    const end = held < blockSize - blockSize / 8 ? blockSize : 2 * blockSize;
    tail[held] = 0x80;
    new DataView(tail.buffer).setBigUint64(end - 8, BigInt(this.length * 8));
    this.run(tail.subarray(0, end));
    return this.#state.slice(0, variants[this.name].size);
  }

  /**
   * Returns a function that hashes a digest's worth of bytes after the whole blocks taken so far.
   * It allocates nothing and reuses its result, for PBKDF2's many thousand rounds.
   */
  chain(): (digest: Uint8Array) => Uint8Array {
    const { blockSize } = this;
    const start = this.#state;
    const { family, size } = variants[this.name];
    const state = new Uint8Array(64);
    const result = state.subarray(0, size);
    const block = new Uint8Array(blockSize);
    block[size] = 0x80;
    new DataView(block.buffer).setUint32(blockSize - 4, (this.length + size) * 8);
    return (digest) => {
      block.set(digest);
      state.set(start);
      compress(family, state, block);
      return result;
    };
  }

  private run(blocks: Uint8Array): void {
    if (blocks.length > 0) compress(variants[this.name].family, this.#state, blocks);
  }
}

function startState(name: ShaName): Uint8Array<ArrayBuffer> {
  const view = new DataView(new ArrayBuffer(64));
  variants[name].start().forEach((word, index) => view.setInt32(index * 4, word));
  return new Uint8Array(view.buffer);
}
