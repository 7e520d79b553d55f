import { type BufferSource, isTypedArray, viewBytes } from "../convert.ts";
import { DOMException } from "../dom-exception.ts";
import { randomBytes, startSha } from "../primitives.ts";
import { webHashName } from "./hash.ts";

const maxRandomBytes = 65536;

/** guest/layer/crypto adds the methods that take keys. */
export interface Subtle {
  digest(algorithm: string | { name: string }, data: BufferSource): Promise<ArrayBuffer>;
}

/** https://w3c.github.io/webcrypto/#crypto-interface */
export const crypto = {
  getRandomValues<View extends ArrayBufferView>(array: View): View {
    if (!isTypedArray(array) || array[Symbol.toStringTag].startsWith("Float")) {
      throw new DOMException("crypto.getRandomValues needs a typed array of integers", "TypeMismatchError");
    }
    if (array.byteLength > maxRandomBytes) {
      throw new DOMException(`crypto.getRandomValues fills at most ${maxRandomBytes} bytes, not ${array.byteLength}`, "QuotaExceededError");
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
      return startSha(webHashName(algorithm)).update(message).digest().buffer as ArrayBuffer;
    },
  } as Subtle,
};
