// What crypto.subtle has beside digest: HMAC, PBKDF2 and HKDF. https://w3c.github.io/webcrypto/#subtlecrypto-interface

import { type BufferSource, viewBytes } from "../../web/convert.ts";
import { type ShaName, webHashName } from "../../web/crypto/hash.ts";
import { DOMException } from "../../web/dom-exception.ts";
import { startSha } from "../../web/primitives.ts";
import { hkdf, hkdfLimit, Hmac, pbkdf2, sameBytes } from "./hmac.ts";
import { CryptoKey as Key, newKey, secretFor, secretOf } from "./key.ts";
import { fillRandom } from "./random.ts";

export type CryptoKey = Key;
export const CryptoKey: typeof Key = Key;

type Named = string | { name: string };
type HmacOptions = { name: string; hash: Named; length?: number };
type DeriveOptions = { name: string; hash: Named; salt: BufferSource; iterations?: number; info?: BufferSource };

export interface JsonWebKey {
  kty?: string;
  k?: string;
  alg?: string;
  use?: string;
  key_ops?: string[];
  ext?: boolean;
}

interface KeyMethods {
  importKey(format: "raw" | "jwk", data: BufferSource | JsonWebKey, algorithm: Named | HmacOptions, extractable: boolean, usages: readonly string[]): Promise<CryptoKey>;
  exportKey<Format extends "raw" | "jwk">(format: Format, key: CryptoKey): Promise<Format extends "raw" ? ArrayBuffer : JsonWebKey>;
  generateKey(algorithm: HmacOptions, extractable: boolean, usages: readonly string[]): Promise<CryptoKey>;
  sign(algorithm: Named | HmacOptions, key: CryptoKey, data: BufferSource): Promise<ArrayBuffer>;
  verify(algorithm: Named | HmacOptions, key: CryptoKey, signature: BufferSource, data: BufferSource): Promise<boolean>;
  deriveBits(algorithm: DeriveOptions, key: CryptoKey, length: number): Promise<ArrayBuffer>;
  deriveKey(algorithm: DeriveOptions, key: CryptoKey, derived: HmacOptions, extractable: boolean, usages: readonly string[]): Promise<CryptoKey>;
}

declare module "../../web/crypto/crypto.ts" {
  interface Subtle extends KeyMethods {}
}

const keyMethods: KeyMethods = {
  async importKey(format, data, algorithm, extractable, usages) {
    const name = supported("importKey", algorithm, "HMAC", "PBKDF2", "HKDF");
    checkFormat("importKey", format, name === "HMAC" ? ["raw", "jwk"] : ["raw"]);
    const raw = (): Uint8Array => viewBytes(data as BufferSource, "crypto.subtle.importKey");
    if (name !== "HMAC") return newKey(raw(), { name }, extractable, usages);
    const secret = format === "raw" ? raw() : readJwk(data as JsonWebKey, hashOf(algorithm), extractable, usages);
    return hmacKey(secret, algorithm as HmacOptions, extractable, usages);
  },

  async exportKey(format, key) {
    const secret = secretOf(key);
    checkFormat("exportKey", format, ["raw", "jwk"]);
    if (!key.extractable) throw new DOMException("the key is not extractable", "InvalidAccessError");
    if (format === "raw") return secret.slice().buffer as never;
    const k = Buffer.from(secret).toString("base64url");
    return { key_ops: [...key.usages], ext: true, kty: "oct", k, alg: jwkAlgorithm(hashOf(key.algorithm)) } as never;
  },

  async generateKey(algorithm, extractable, usages) {
    supported("generateKey", algorithm, "HMAC");
    return hmacKey(fillRandom(new Uint8Array(byteCount(hmacKeyBits(algorithm)))), algorithm, extractable, usages);
  },

  async sign(algorithm, key, data) {
    return authenticate("sign", algorithm, key, data).slice().buffer;
  },

  async verify(algorithm, key, signature, data) {
    return sameBytes(authenticate("verify", algorithm, key, data), viewBytes(signature, "crypto.subtle.verify"));
  },

  async deriveBits(algorithm, key, length) {
    return derive("deriveBits", algorithm, key, length).buffer;
  },

  async deriveKey(algorithm, key, derived, extractable, usages) {
    supported("deriveKey", derived, "HMAC");
    return hmacKey(derive("deriveKey", algorithm, key, hmacKeyBits(derived)), derived, extractable, usages);
  },
};

// There are no ciphers. These reject with their own name and the algorithm's, and have no types.
const cipherMethods = Object.entries({ encrypt: 0, decrypt: 0, wrapKey: 3, unwrapKey: 3 }).map(([method, algorithmAt]) => [
  method,
  async (...args: Named[]) => supported(method, args[algorithmAt]),
]);

Object.assign(crypto.subtle, keyMethods, Object.fromEntries(cipherMethods));

/** Returns the algorithm's name if it is one of names, and throws otherwise. */
function supported<Name extends string>(method: string, algorithm: Named, ...names: Name[]): Name {
  const name = `${typeof algorithm === "object" ? algorithm.name : algorithm}`;
  const found = names.find((candidate) => candidate === name.toUpperCase());
  if (found) return found;
  const instead = names.length ? `it has ${names.join(", ")}. For others` : "for ciphers";
  throw new DOMException(`crypto.subtle.${method} has no "${name}" in the sandbox; ${instead}, use a library such as @noble/ciphers or @noble/curves`, "NotSupportedError");
}

function checkFormat(method: string, format: string, formats: string[]): void {
  if (formats.includes(format)) return;
  throw new DOMException(`crypto.subtle.${method} has no format "${format}" for this key; it has ${formats.join(", ")}`, "NotSupportedError");
}

function hashOf(algorithm: Named): ShaName {
  const { hash } = algorithm as Partial<HmacOptions>;
  if (hash === undefined) throw new TypeError('the algorithm needs a hash, such as { hash: "SHA-256" }');
  return webHashName(hash);
}

function byteCount(bits: number): number {
  if (Number.isInteger(bits) && bits >= 0 && bits % 8 === 0) return bits / 8;
  throw new DOMException(`the length must be a multiple of 8 bits, not ${bits}`, "OperationError");
}

function hmacKeyBits(algorithm: HmacOptions): number {
  return algorithm.length ?? startSha(hashOf(algorithm)).blockSize * 8;
}

function hmacKey(secret: Uint8Array, algorithm: HmacOptions, extractable: boolean, usages: readonly string[]): CryptoKey {
  const hash = { name: hashOf(algorithm) };
  const length = secret.length * 8;
  if (length === 0) throw new DOMException("an HMAC key cannot be empty", "DataError");
  if ((algorithm.length ?? length) !== length) throw new DOMException(`the key has ${length} bits, not ${algorithm.length}`, "DataError");
  return newKey(secret, { name: "HMAC", hash, length }, extractable, usages);
}

function jwkAlgorithm(hash: ShaName): string {
  return hash.replace("SHA-", "HS");
}

function readJwk(jwk: JsonWebKey, hash: ShaName, extractable: boolean, usages: readonly string[]): Uint8Array {
  const needs: [boolean, string][] = [
    [jwk.kty === "oct", '"kty" must be "oct"'],
    [typeof jwk.k === "string", '"k" must be a string'],
    [jwk.alg === undefined || jwk.alg === jwkAlgorithm(hash), `"alg" must be "${jwkAlgorithm(hash)}"`],
    [jwk.use === undefined || jwk.use === "sig", '"use" must be "sig"'],
    [!jwk.key_ops || usages.every((usage) => jwk.key_ops?.includes(usage)), '"key_ops" must include the usages'],
    [jwk.ext !== false || !extractable, '"ext" must be true for an extractable key'],
  ];
  const unmet = needs.find(([met]) => !met);
  if (unmet) throw new DOMException(`the JWK's ${unmet[1]}`, "DataError");
  return Buffer.from(jwk.k, "base64url");
}

function authenticate(method: string, algorithm: Named, key: CryptoKey, data: BufferSource): Uint8Array {
  const secret = secretFor(key, supported(method, algorithm, "HMAC"), method);
  return Hmac.start(startSha(hashOf(key.algorithm)), secret).update(viewBytes(data, `crypto.subtle.${method}`)).digest();
}

function derive(method: string, algorithm: DeriveOptions, key: CryptoKey, bits: number): Uint8Array<ArrayBuffer> {
  const name = supported(method, algorithm, "PBKDF2", "HKDF");
  const hash = startSha(hashOf(algorithm));
  const salt = viewBytes(algorithm.salt, `${name}'s salt`);
  const secret = secretFor(key, name, method);
  const length = byteCount(bits);
  if (name === "HKDF") {
    if (length > hkdfLimit(hash)) throw new DOMException(`HKDF derives at most ${hkdfLimit(hash) * 8} bits with this hash`, "OperationError");
    return hkdf(hash, secret, salt, viewBytes(algorithm.info as BufferSource, "HKDF's info"), length);
  }
  const iterations = Math.trunc(Number(algorithm.iterations));
  if (!Number.isFinite(iterations)) throw new TypeError("PBKDF2 needs a number of iterations");
  if (iterations < 1) throw new DOMException("PBKDF2 needs at least one iteration", "OperationError");
  return pbkdf2(hash, secret, salt, iterations, length);
}
