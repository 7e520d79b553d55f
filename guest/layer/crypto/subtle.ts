// What crypto.subtle has beside digest: HMAC, PBKDF2 and HKDF. The files in algorithms/ add the rest.
// https://w3c.github.io/webcrypto/#subtlecrypto-interface

import { type BufferSource, viewBytes } from "../../web/convert.ts";
import { type ShaName, webHashName } from "../../web/crypto/hash.ts";
import { DOMException } from "../../web/dom-exception.ts";
import { startSha } from "../../web/primitives.ts";
import { hkdf, hkdfLimit, Hmac, pbkdf2, sameBytes } from "./hmac.ts";
import { checkJwk, CryptoKey as Key, type JsonWebKey, newKey, secretFor, secretOf } from "./key.ts";
import { fillRandom } from "./random.ts";

export type CryptoKey = Key;
export const CryptoKey: typeof Key = Key;

export type Named = string | { name: string };
type HmacOptions = { name: string; hash: Named; length?: number };
type DeriveOptions = { name: string; hash: Named; salt: BufferSource; iterations?: number; info?: BufferSource };
type KeyOptions = { name: string; hash?: Named; length?: number; namedCurve?: string };
type SignOptions = { name: string; hash?: Named; saltLength?: number };
export type CipherOptions = { name: string; iv: BufferSource; additionalData?: BufferSource; tagLength?: number };
type KeyFormat = "raw" | "pkcs8" | "spki" | "jwk";
type PairAlgorithm = "Ed25519" | { name: "Ed25519" } | { name: string; namedCurve: string };
type KeyPair = { publicKey: CryptoKey; privateKey: CryptoKey };

export interface KeyMethods {
  importKey(format: KeyFormat, data: BufferSource | JsonWebKey, algorithm: Named | KeyOptions, extractable: boolean, usages: readonly string[]): Promise<CryptoKey>;
  exportKey<Format extends KeyFormat>(format: Format, key: CryptoKey): Promise<Format extends "jwk" ? JsonWebKey : ArrayBuffer>;
  generateKey(algorithm: PairAlgorithm, extractable: boolean, usages: readonly string[]): Promise<KeyPair>;
  generateKey(algorithm: HmacOptions | { name: string; length: number }, extractable: boolean, usages: readonly string[]): Promise<CryptoKey>;
  sign(algorithm: Named | SignOptions, key: CryptoKey, data: BufferSource): Promise<ArrayBuffer>;
  verify(algorithm: Named | SignOptions, key: CryptoKey, signature: BufferSource, data: BufferSource): Promise<boolean>;
  encrypt(algorithm: CipherOptions, key: CryptoKey, data: BufferSource): Promise<ArrayBuffer>;
  decrypt(algorithm: CipherOptions, key: CryptoKey, data: BufferSource): Promise<ArrayBuffer>;
  deriveBits(algorithm: DeriveOptions, key: CryptoKey, length: number): Promise<ArrayBuffer>;
  deriveKey(algorithm: DeriveOptions, key: CryptoKey, derived: KeyOptions, extractable: boolean, usages: readonly string[]): Promise<CryptoKey>;
  wrapKey(format: KeyFormat, key: CryptoKey, wrappingKey: CryptoKey, cipher: CipherOptions): Promise<ArrayBuffer>;
  unwrapKey(
    format: KeyFormat,
    wrapped: BufferSource,
    unwrappingKey: CryptoKey,
    cipher: CipherOptions,
    algorithm: Named | KeyOptions,
    extractable: boolean,
    usages: readonly string[],
  ): Promise<CryptoKey>;
}

declare module "../../web/crypto/crypto.ts" {
  interface Subtle extends KeyMethods {}
}

const keyMethods: Partial<KeyMethods> = {
  async importKey(format, data, algorithm, extractable, usages) {
    const name = supported("importKey", algorithm, "HMAC", "PBKDF2", "HKDF");
    checkFormat("importKey", format, name === "HMAC" ? ["raw", "jwk"] : ["raw"]);
    const secret = format === "raw" ? viewBytes(data as BufferSource, "crypto.subtle.importKey") : readSecretJwk(data as JsonWebKey);
    if (format === "jwk") checkJwk(data as JsonWebKey, "oct", [jwkAlgorithm(algorithm)], "sig", extractable, usages);
    if (name === "HMAC") return hmacKey(secret, algorithm as KeyOptions, extractable, usages);
    if (extractable) throw new DOMException(`a key for ${name} cannot be extractable`, "SyntaxError");
    return newKey(secret, { name }, false, usages, ["deriveKey", "deriveBits"]);
  },

  async exportKey(format, key) {
    const secret = secretOf(key);
    checkFormat("exportKey", format, ["raw", "jwk"]);
    checkExtractable(key);
    if (format === "raw") return secret.slice().buffer as never;
    const k = Buffer.from(secret).toString("base64url");
    return { key_ops: [...key.usages], ext: true, kty: "oct", k, alg: jwkAlgorithm(key.algorithm) } as never;
  },

  async generateKey(algorithm: never, extractable: boolean, usages: readonly string[]) {
    supported("generateKey", algorithm, "HMAC");
    return hmacKey(fillRandom(new Uint8Array(byteCount(hmacKeyBits(algorithm)))), algorithm, extractable, usages) as never;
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

// Until a cipher is added, these reject with their own name and the algorithm's.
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
  const added = "RSASSA-PKCS1-v1_5, RSA-PSS, ECDSA, Ed25519, AES-GCM and AES-CBC";
  throw new DOMException(`crypto.subtle.${method} has no "${name}" in this module. The build adds ${added} where the code spells the name`, "NotSupportedError");
}

export function checkExtractable(key: CryptoKey): void {
  if (!key.extractable) throw new DOMException("the key is not extractable", "InvalidAccessError");
}

export function checkFormat(method: string, format: string, formats: string[]): void {
  if (formats.includes(format)) return;
  throw new DOMException(`crypto.subtle.${method} has no format "${format}" for this key; it has ${formats.join(", ")}`, "NotSupportedError");
}

export function hashOf(algorithm: Named): ShaName {
  const { hash } = algorithm as Partial<HmacOptions>;
  if (hash === undefined) throw new TypeError('the algorithm needs a hash, such as { hash: "SHA-256" }');
  return webHashName(hash);
}

function byteCount(bits: number): number {
  if (Number.isInteger(bits) && bits >= 0 && bits % 8 === 0) return bits / 8;
  throw new DOMException(`the length must be a multiple of 8 bits, not ${bits}`, "OperationError");
}

function hmacKeyBits(algorithm: KeyOptions): number {
  return algorithm.length ?? startSha(hashOf(algorithm)).blockSize * 8;
}

function hmacKey(secret: Uint8Array, algorithm: KeyOptions, extractable: boolean, usages: readonly string[]): CryptoKey {
  const hash = { name: hashOf(algorithm) };
  const length = secret.length * 8;
  if (length === 0) throw new DOMException("an HMAC key cannot be empty", "DataError");
  if ((algorithm.length ?? length) !== length) throw new DOMException(`the key has ${length} bits, not ${algorithm.length}`, "DataError");
  return newKey(secret, { name: "HMAC", hash, length }, extractable, usages, ["sign", "verify"]);
}

function jwkAlgorithm(algorithm: Named): string {
  return hashOf(algorithm).replace("SHA-", "HS");
}

export function readSecretJwk(jwk: JsonWebKey): Uint8Array {
  if (typeof jwk.k !== "string") throw new DOMException(`the JWK's "k" must be a string`, "DataError");
  return Buffer.from(jwk.k, "base64url");
}

function authenticate(method: string, algorithm: Named, key: CryptoKey, data: BufferSource): Uint8Array {
  const secret = secretFor(key, supported(method, algorithm, "HMAC"), method);
  return Hmac.start(startSha(hashOf(key.algorithm)), secret).update(viewBytes(data, `crypto.subtle.${method}`)).digest();
}

export function derive(method: string, algorithm: DeriveOptions, key: CryptoKey, bits: number): Uint8Array<ArrayBuffer> {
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
