// AES-GCM and AES-CBC from @noble/ciphers, for input that comes in pieces.

import { cbc, gcm } from "@noble/ciphers/aes.js";
import { concatBytes } from "@noble/ciphers/utils.js";
import { sameBytes } from "./hmac.ts";

export const blockSize = 16;
export const keySizes: readonly number[] = [16, 24, 32];
export const tagSizes: readonly number[] = [4, 8, 12, 13, 14, 15, 16];
/** The library takes no shorter IV for GCM. */
export const minGcmIvSize = 8;

/** GCM in either direction. The library takes only whole messages, so it makes the key stream first and the tag afterwards. */
export class Gcm {
  private readonly key: Uint8Array;
  private readonly iv: Uint8Array;
  private readonly isDecrypting: boolean;
  private readonly plaintext: Uint8Array[] = [];
  private stream = new Uint8Array(0);
  private used = 0;

  constructor(key: Uint8Array, iv: Uint8Array, isDecrypting: boolean) {
    this.key = new Uint8Array(key);
    this.iv = new Uint8Array(iv);
    this.isDecrypting = isDecrypting;
  }

  update(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
    const start = this.used;
    this.used += bytes.length;
    if (this.used > this.stream.length) {
      this.stream = gcm(this.key, this.iv).encrypt(new Uint8Array(Math.max(this.used, 2 * this.stream.length))).subarray(0, -blockSize);
    }
    const output = this.stream.slice(start, this.used);
    for (let index = 0; index < output.length; index++) output[index] ^= bytes[index];
    this.plaintext.push(new Uint8Array(this.isDecrypting ? output : bytes));
    return output;
  }

  tag(additionalData: Uint8Array, size: number): Uint8Array {
    return gcm(this.key, this.iv, additionalData).encrypt(Buffer.concat(this.plaintext)).slice(this.used, this.used + size);
  }

  hasTag(additionalData: Uint8Array, tag: Uint8Array): boolean {
    return sameBytes(this.tag(additionalData, tag.length), tag);
  }
}

/** CBC in either direction. */
export class Cbc {
  isPadded = true;
  private readonly key: Uint8Array;
  private readonly isDecrypting: boolean;
  private iv: Uint8Array;
  private pending: Uint8Array = new Uint8Array(0);

  constructor(key: Uint8Array, iv: Uint8Array, isDecrypting: boolean) {
    this.key = new Uint8Array(key);
    this.iv = new Uint8Array(iv);
    this.isDecrypting = isDecrypting;
  }

  update(bytes: Uint8Array): Uint8Array {
    const input = concatBytes(this.pending, bytes);
    // The last block may be the one with the padding.
    const held = input.length % blockSize || (this.isDecrypting && this.isPadded ? blockSize : 0);
    const blocks = input.subarray(0, Math.max(input.length - held, 0));
    this.pending = input.slice(blocks.length);
    const output = this.run(blocks, false);
    if (blocks.length > 0) this.iv = (this.isDecrypting ? blocks : output).slice(-blockSize);
    return output;
  }

  /** Reports whether the input so far has a length at which it may end. */
  canEnd(): boolean {
    return this.isPadded ? !this.isDecrypting || this.pending.length === blockSize : this.pending.length % blockSize === 0;
  }

  /** Throws if the padding is wrong. */
  final(): Uint8Array {
    return this.run(this.pending, this.isPadded);
  }

  private run(input: Uint8Array, isPadded: boolean): Uint8Array {
    return cbc(this.key, this.iv, { disablePadding: !isPadded })[this.isDecrypting ? "decrypt" : "encrypt"](input);
  }
}
