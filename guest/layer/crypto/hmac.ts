// HMAC (RFC 2104), and the two ways to derive a key from it.

import type { Hash } from "../../web/crypto/hash.ts";

/** An HMAC in progress. */
export class Hmac implements Hash {
  readonly blockSize: number;
  private readonly inner: Hash;
  private readonly outer: Hash;

  /** Starts an HMAC on a hash that has taken no bytes. */
  static start(hash: Hash, key: Uint8Array): Hmac {
    const block = new Uint8Array(hash.blockSize);
    block.set(key.length > block.length ? hash.clone().update(key).digest() : key);
    const padded = (pad: number): Hash => hash.clone().update(block.map((byte) => byte ^ pad));
    return new Hmac(padded(0x36), padded(0x5c));
  }

  private constructor(inner: Hash, outer: Hash) {
    this.blockSize = inner.blockSize;
    this.inner = inner;
    this.outer = outer;
  }

  update(bytes: Uint8Array): this {
    this.inner.update(bytes);
    return this;
  }

  digest(): Uint8Array {
    return this.outer.update(this.inner.digest()).digest();
  }

  clone(): Hmac {
    return new Hmac(this.inner.clone(), this.outer.clone());
  }

  chain(): (digest: Uint8Array) => Uint8Array {
    const inner = this.inner.chain?.();
    const outer = this.outer.chain?.();
    return inner && outer ? (digest) => outer(inner(digest)) : (digest) => this.clone().update(digest).digest();
  }
}

/** PBKDF2 (RFC 8018). The length is in bytes. */
export function pbkdf2(hash: Hash, password: Uint8Array, salt: Uint8Array, iterations: number, length: number): Uint8Array<ArrayBuffer> {
  const keyed = Hmac.start(hash, password);
  const next = keyed.chain();
  return joinBlocks(length, (index) => {
    const last = Uint8Array.from(keyed.clone().update(salt).update(Uint8Array.of(index >>> 24, index >>> 16, index >>> 8, index)).digest());
    const lastWords = new Int32Array(last.buffer);
    const sum = lastWords.slice();
    const count = sum.length;
    for (let round = 1; round < iterations; round++) {
      last.set(next(last));
      for (let word = 0; word < count; word++) sum[word] ^= lastWords[word];
    }
    return new Uint8Array(sum.buffer);
  });
}

/** Returns the most bytes that HKDF can derive with a hash. */
export function hkdfLimit(hash: Hash): number {
  return 255 * hash.clone().digest().length;
}

/** HKDF (RFC 5869). The length is in bytes, and at most hkdfLimit. */
export function hkdf(hash: Hash, secret: Uint8Array, salt: Uint8Array, info: Uint8Array, length: number): Uint8Array<ArrayBuffer> {
  const keyed = Hmac.start(hash, Hmac.start(hash, salt).update(secret).digest());
  let last: Uint8Array = new Uint8Array(0);
  return joinBlocks(length, (index) => (last = keyed.clone().update(last).update(info).update(Uint8Array.of(index)).digest()));
}

/** Fills length bytes with the blocks numbered from 1. */
function joinBlocks(length: number, blockAt: (index: number) => Uint8Array): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(length);
  for (let index = 1, filled = 0; filled < length; index++) {
    const block = blockAt(index).subarray(0, length - filled);
    joined.set(block, filled);
    filled += block.length;
  }
  return joined;
}

/** Compares two arrays in a time that depends only on their lengths. */
export function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && a.reduce((difference, byte, index) => difference | (byte ^ b[index]), 0) === 0;
}
