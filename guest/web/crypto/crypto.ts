import { randomBytes } from "../../extism/native.ts";
import { type BufferSource, isTypedArray, viewBytes } from "../convert.ts";
import { domException } from "../engine.ts";
import { sha1 } from "./sha1.ts";
import { sha256 } from "./sha256.ts";
import { sha384, sha512 } from "./sha512.ts";

const maxRandomBytes = 65536;

const digests: Record<string, (message: Uint8Array) => ArrayBuffer> = {
  "SHA-1": sha1,
  "SHA-256": sha256,
  "SHA-384": sha384,
  "SHA-512": sha512,
};

/** https://w3c.github.io/webcrypto/#crypto-interface. Of subtle, there is only digest. */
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
      const name = `${typeof algorithm === "object" ? algorithm.name : algorithm}`;
      const digest = digests[name.toUpperCase()];
      if (digest) return digest(message);
      throw domException("NotSupportedError", `crypto.subtle.digest has no "${name}"; it has ${Object.keys(digests).join(", ")}`);
    },
  },
};
