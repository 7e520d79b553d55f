import { hashBlocks, randomBytes } from "../../extism/native.ts";
import { type BufferSource, isTypedArray, viewBytes } from "../convert.ts";
import { domException } from "../engine.ts";
import { primeRoots } from "./constants.ts";
import { type Compress, compressHook, Sha, webHashName } from "./sha.ts";

const maxRandomBytes = 65536;

let table: Uint8Array | undefined;

const compress: Compress = (family, state, blocks) => {
  // The glue checks no sizes.
  if (state.length !== 64) throw new RangeError("a hash's state has 64 bytes");
  if (!table) {
    table = new Uint8Array(1280);
    table.set(new Uint8Array(primeRoots(3).buffer));
  }
  hashBlocks(blocks, state, table, family);
};

/** The runtime layer adds the methods that take keys. */
export interface Subtle {
  digest(algorithm: string | { name: string }, data: BufferSource): Promise<ArrayBuffer>;
}

/** https://w3c.github.io/webcrypto/#crypto-interface */
export const crypto = {
  getRandomValues<View extends ArrayBufferView>(array: View): View {
    if (!isTypedArray(array) || array[Symbol.toStringTag].startsWith("Float")) {
      throw domException("TypeMismatchError", "crypto.getRandomValues needs a typed array of integers");
    }
    if (array.byteLength > maxRandomBytes) {
      throw domException("QuotaExceededError", `crypto.getRandomValues fills at most ${maxRandomBytes} bytes, not ${array.byteLength}`);
    }
    viewBytes(array, "crypto.getRandomValues").set(randomBytes(array.byteLength));
    return array;
  },

  randomUUID(): string {
    const bytes = randomBytes(16);
    // The version, 4, and the variant of RFC 9562.
    bytes[6] = (bytes[6] & 0x0f) | 0x40;
    bytes[8] = (bytes[8] & 0x3f) | 0x80;
    return bytes.toHex().replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  },

  subtle: {
    async digest(algorithm: string | { name: string }, data: BufferSource): Promise<ArrayBuffer> {
      const message = viewBytes(data, "crypto.subtle.digest");
      return new Sha(webHashName(algorithm), compress).update(message).digest().buffer;
    },
  } as Subtle,
};

Object.defineProperty(crypto, compressHook, { value: compress, configurable: true });
