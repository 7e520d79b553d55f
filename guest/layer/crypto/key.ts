// Web Crypto's keys: https://w3c.github.io/webcrypto/#cryptokey-interface

import type { ShaName } from "../../web/crypto/hash.ts";
import { DOMException } from "../../web/dom-exception.ts";
import { stateOf } from "../../web/state.ts";

export interface KeyAlgorithm {
  name: string;
  hash?: { name: ShaName };
  length?: number;
  modulusLength?: number;
  publicExponent?: Uint8Array;
  namedCurve?: string;
}

export type KeyType = "secret" | "public" | "private";

export interface JsonWebKey extends Partial<Record<"kty" | "alg" | "use" | "k" | "crv" | "x" | "y" | "n" | "e" | "d" | "p" | "q" | "dp" | "dq" | "qi", string>> {
  key_ops?: string[];
  ext?: boolean;
}

/** A public key's bytes are its SPKI, and a private key's its PKCS #8. */
const secrets = new WeakMap<object, Uint8Array<ArrayBuffer>>();

/** A key that crypto.subtle made. */
export class CryptoKey {
  declare readonly type: KeyType;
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

/** Makes a key from a copy of secret, if its usages are among those allowed. */
export function newKey(secret: Uint8Array, algorithm: KeyAlgorithm, extractable: boolean, usages: Iterable<string>, allowed: string[], type: KeyType = "secret"): CryptoKey {
  const wanted = [...new Set(usages)];
  if ((wanted.length === 0 && type !== "public") || wanted.some((usage) => !allowed.includes(usage))) {
    throw new DOMException(`a ${type} key for ${algorithm.name} needs usages from [${allowed}], not [${wanted}]`, "SyntaxError");
  }
  const key: CryptoKey = Object.create(CryptoKey.prototype);
  for (const [name, value] of Object.entries({ type, extractable: Boolean(extractable), algorithm, usages: wanted })) {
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

/** Checks what a JWK says of itself against what importKey was asked for. */
export function checkJwk(jwk: JsonWebKey, kty: string, algs: string[], use: string, extractable: boolean, usages: readonly string[]): void {
  const needs: [boolean, string][] = [
    [jwk.kty === kty, `"kty" must be "${kty}"`],
    [jwk.alg === undefined || algs.includes(jwk.alg), `"alg" must be "${algs[0]}"`],
    [jwk.use === undefined || jwk.use === use, `"use" must be "${use}"`],
    [!jwk.key_ops || usages.every((usage) => jwk.key_ops?.includes(usage)), '"key_ops" must include the usages'],
    [jwk.ext !== false || !extractable, '"ext" must be true for an extractable key'],
  ];
  const unmet = needs.find(([met]) => !met);
  if (unmet) throw new DOMException(`the JWK's ${unmet[1]}`, "DataError");
}
