// https://w3c.github.io/webcrypto/#aes-gcm and #aes-cbc

import { cbc, gcm } from "@noble/ciphers/aes.js";
import { type BufferSource, viewBytes } from "../../../web/convert.ts";
import { DOMException } from "../../../web/dom-exception.ts";
import { blockSize, Gcm, keySizes, minGcmIvSize, tagSizes } from "../aes.ts";
import { checkJwk, type CryptoKey, type JsonWebKey, newKey, secretFor, secretOf } from "../key.ts";
import { fillRandom } from "../random.ts";
import { checkExtractable, checkFormat, type CipherOptions, derive, type Named, readSecretJwk } from "../subtle.ts";
import { addAlgorithm, failingAs, required, toArrayBuffer } from "./add.ts";

/** Returns a cipher for one message. */
type Mode = (key: Uint8Array, iv: Uint8Array, options: CipherOptions) => Record<"encrypt" | "decrypt", (data: Uint8Array) => Uint8Array>;

function keySizeOf(algorithm: Named): number {
  const bits = required<number>(algorithm, "length");
  if (!keySizes.includes(bits / 8)) throw new DOMException(`an AES key has 128, 192 or 256 bits, not ${bits}`, "OperationError");
  return bits / 8;
}

function addAes(name: string, mode: Mode): void {
  const jwkAlgorithm = (secret: Uint8Array): string => name.replace("ES-", `${secret.length * 8}`);

  function toKey(secret: Uint8Array, extractable: boolean, usages: readonly string[]): CryptoKey {
    if (!keySizes.includes(secret.length)) throw new DOMException(`an AES key has 16, 24 or 32 bytes, not ${secret.length}`, "DataError");
    return newKey(secret, { name, length: secret.length * 8 }, extractable, usages, ["encrypt", "decrypt", "wrapKey", "unwrapKey"]);
  }

  function run(direction: "encrypt" | "decrypt", usage: string, options: CipherOptions, key: CryptoKey, data: BufferSource): ArrayBuffer {
    const iv = viewBytes(required(options, "iv"), `${name}'s iv`);
    const input = viewBytes(data, `crypto.subtle.${usage}`);
    const cipher = mode(secretFor(key, name, usage), iv, options);
    return toArrayBuffer(failingAs("OperationError", `cannot ${direction}`, () => cipher[direction](input)));
  }

  addAlgorithm(name, {
    importKey(format, data, _algorithm, extractable, usages) {
      checkFormat("importKey", format, ["raw", "jwk"]);
      if (format === "raw") return toKey(viewBytes(data as BufferSource, "crypto.subtle.importKey"), extractable, usages);
      const secret = readSecretJwk(data as JsonWebKey);
      checkJwk(data as JsonWebKey, "oct", [jwkAlgorithm(secret)], "enc", extractable, usages);
      return toKey(secret, extractable, usages);
    },

    exportKey(format, key) {
      const secret = secretOf(key);
      checkFormat("exportKey", format, ["raw", "jwk"]);
      checkExtractable(key);
      if (format === "raw") return toArrayBuffer(secret);
      return { key_ops: [...key.usages], ext: true, kty: "oct", k: Buffer.from(secret).toString("base64url"), alg: jwkAlgorithm(secret) };
    },

    generateKey: (algorithm, extractable, usages) => toKey(fillRandom(new Uint8Array(keySizeOf(algorithm))), extractable, usages),
    deriveKey: (algorithm, key, derived, extractable, usages) => toKey(derive("deriveKey", algorithm, key, keySizeOf(derived) * 8), extractable, usages),
    encrypt: (options, key, data) => run("encrypt", "encrypt", options, key, data),
    decrypt: (options, key, data) => run("decrypt", "decrypt", options, key, data),

    async wrapKey(format, key, wrappingKey, options) {
      const exported = await crypto.subtle.exportKey(format, key);
      return run("encrypt", "wrapKey", options, wrappingKey, format === "jwk" ? Buffer.from(JSON.stringify(exported)) : (exported as ArrayBuffer));
    },

    unwrapKey(format, wrapped, unwrappingKey, options, algorithm, extractable, usages) {
      const bytes = run("decrypt", "unwrapKey", options, unwrappingKey, wrapped);
      const data = format === "jwk" ? failingAs("DataError", "the key is not a JWK", () => JSON.parse(Buffer.from(bytes).toString())) : bytes;
      return crypto.subtle.importKey(format, data, algorithm, extractable, usages);
    },
  });
}

addAes("AES-CBC", (key, iv) => {
  if (iv.length !== blockSize) throw new DOMException(`AES-CBC's iv has ${blockSize} bytes, not ${iv.length}`, "OperationError");
  return cbc(key, iv);
});

addAes("AES-GCM", (key, iv, { additionalData = new Uint8Array(0), tagLength = 128 }) => {
  const tagSize = tagLength / 8;
  if (!tagSizes.includes(tagSize)) throw new DOMException(`AES-GCM's tagLength is one of ${tagSizes.map((size) => size * 8).join(", ")}, not ${tagLength}`, "OperationError");
  if (iv.length < minGcmIvSize) throw new DOMException(`AES-GCM's iv needs at least ${minGcmIvSize} bytes, not ${iv.length}`, "OperationError");
  const additional = viewBytes(additionalData, "AES-GCM's additionalData");
  const whole = gcm(key, iv, additional);
  return {
    encrypt: (data) => whole.encrypt(data).subarray(0, data.length + tagSize),
    decrypt(data) {
      if (tagSize === blockSize) return whole.decrypt(data);
      // The library checks only whole tags.
      const cipher = new Gcm(key, iv, true);
      const plaintext = cipher.update(data.subarray(0, -tagSize));
      if (data.length < tagSize || !cipher.hasTag(additional, data.subarray(-tagSize))) throw new Error("invalid tag");
      return plaintext;
    },
  };
});
