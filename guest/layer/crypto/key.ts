// Web Crypto's secret keys: https://w3c.github.io/webcrypto/#cryptokey-interface

import type { ShaName } from "../../web/crypto/hash.ts";
import { DOMException } from "../../web/dom-exception.ts";
import { stateOf } from "../../web/state.ts";

export type KeyAlgorithm = { name: "HMAC"; hash: { name: ShaName }; length: number } | { name: "PBKDF2" | "HKDF" };

const secrets = new WeakMap<object, Uint8Array<ArrayBuffer>>();

/** A key that crypto.subtle made. */
export class CryptoKey {
  declare readonly type: "secret";
  declare readonly algorithm: KeyAlgorithm;
  declare readonly extractable: boolean;
  declare readonly usages: string[];

  constructor() {
    throw new TypeError("Illegal constructor: use crypto.subtle.importKey");
  }

  [stateOf](): Uint8Array {
    return secretOf(this).slice();
  }

  get [Symbol.toStringTag](): string {
    return "CryptoKey";
  }
}

/** Makes a key from a copy of secret. */
export function newKey(secret: Uint8Array, algorithm: KeyAlgorithm, extractable: boolean, usages: Iterable<string>): CryptoKey {
  const allowed = algorithm.name === "HMAC" ? ["sign", "verify"] : ["deriveKey", "deriveBits"];
  const wanted = [...new Set(usages)];
  if (wanted.length === 0 || wanted.some((usage) => !allowed.includes(usage))) {
    throw new DOMException(`the usages of a key for ${algorithm.name} are one or both of ${allowed.join(" and ")}, not [${wanted}]`, "SyntaxError");
  }
  if (extractable && algorithm.name !== "HMAC") throw new DOMException(`a key for ${algorithm.name} cannot be extractable`, "SyntaxError");
  const key: CryptoKey = Object.create(CryptoKey.prototype);
  for (const [name, value] of Object.entries({ type: "secret", extractable: Boolean(extractable), algorithm, usages: wanted })) {
    Object.defineProperty(key, name, { value, enumerable: true });
  }
  secrets.set(key, new Uint8Array(secret));
  return key;
}

/** Returns a key's bytes, whether or not it is extractable. */
export function secretOf(key: CryptoKey): Uint8Array<ArrayBuffer> {
  const secret = secrets.get(key);
  if (!secret) throw new TypeError("the key is not a CryptoKey: make one with crypto.subtle.importKey");
  return secret;
}

/** Returns a key's bytes, if the key allows that algorithm and that usage. */
export function secretFor(key: CryptoKey, algorithm: string, usage: string): Uint8Array {
  const secret = secretOf(key);
  if (key.algorithm.name !== algorithm) throw new DOMException(`the key is for ${key.algorithm.name}, not ${algorithm}`, "InvalidAccessError");
  if (!key.usages.includes(usage)) throw new DOMException(`the key's usages do not include "${usage}"`, "InvalidAccessError");
  return secret;
}
