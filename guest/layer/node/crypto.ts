// https://nodejs.org/api/crypto.html: hashes, HMAC, secret keys and random values.
// Signatures and ciphers are features of their own.

import { checkInteger, rangeError } from "../../web/buffer/errors.ts";
import { type BufferSource, viewBytes } from "../../web/convert.ts";
import * as derive from "../crypto/hmac.ts";
import { fillRandom } from "../crypto/random.ts";
import type * as ciphers from "./crypto-ciphers.ts";
import type * as keys from "./crypto-keys.ts";
import type * as signatures from "./crypto-signatures.ts";
import { type Callback, callBack, type Data, toBuffer, toBytes } from "./internal/arguments.ts";
import { Hash, hashNames, startHash } from "./internal/hashes.ts";
import { KeyObject, refuseLeftOut } from "./internal/key-object.ts";

export { Hash, Hash as Hmac, KeyObject };

export const webcrypto: typeof crypto = crypto;
export const subtle: typeof crypto.subtle = crypto.subtle;

// Those features replace these, in a module whose code can reach them.
const leftOut = new Proxy({}, { get: (_, name: string) => () => refuseLeftOut(name) }) as typeof ciphers & typeof keys & typeof signatures;
export const { createCipheriv, createDecipheriv, getCiphers } = leftOut;
export const { createPrivateKey, createPublicKey, generateKeyPair, generateKeyPairSync, getCurves, createSign, createVerify, sign, verify } = leftOut;
export declare const constants: typeof signatures.constants;

const maxInt32 = 2 ** 31 - 1;

export function getHashes(): string[] {
  return [...hashNames];
}

export function createHash(algorithm: string, options?: { outputLength?: number }): Hash {
  const length = options?.outputLength;
  if (length !== undefined && length !== startHash(algorithm).digest().length) {
    throw Object.assign(new Error(`The option outputLength cannot change the length of ${algorithm}`), { code: "ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH" });
  }
  return new Hash(startHash(algorithm));
}

export function hash(algorithm: string, data: Data, encoding: "buffer"): Buffer;
export function hash(algorithm: string, data: Data, encoding?: string): string;
export function hash(algorithm: string, data: Data, encoding: string = "hex"): Buffer | string {
  return createHash(algorithm).update(data).digest(encoding);
}

export function createHmac(algorithm: string, key: Data | KeyObject, options?: { encoding?: string }): Hash {
  return new Hash(derive.Hmac.start(startHash(algorithm), keyBytes(key, options?.encoding)));
}

export function createSecretKey(key: Data, encoding?: string): KeyObject {
  return new KeyObject(toBytes("key", key, encoding));
}

function keyBytes(key: Data | KeyObject, encoding?: string): Uint8Array {
  return key instanceof KeyObject ? key.export() : toBytes("key", key, encoding);
}

export function pbkdf2Sync(password: Data, salt: Data, iterations: number, length: number, digest: string): Buffer {
  checkInteger("iterations", iterations, 1, maxInt32);
  checkInteger("keylen", length, 0, maxInt32);
  return toBuffer(derive.pbkdf2(startHash(digest), toBytes("password", password), toBytes("salt", salt), iterations, length));
}

export function pbkdf2(password: Data, salt: Data, iterations: number, length: number, digest: string, callback: Callback<Buffer>): void {
  callBack(callback, pbkdf2Sync(password, salt, iterations, length, digest));
}

export function hkdfSync(digest: string, key: Data | KeyObject, salt: Data, info: Data, length: number): ArrayBuffer {
  const started = startHash(digest);
  checkInteger("keylen", length, 0, derive.hkdfLimit(started));
  return derive.hkdf(started, keyBytes(key), toBytes("salt", salt), toBytes("info", info), length).buffer;
}

export function hkdf(digest: string, key: Data | KeyObject, salt: Data, info: Data, length: number, callback: Callback<ArrayBuffer>): void {
  callBack(callback, hkdfSync(digest, key, salt, info, length));
}

export function timingSafeEqual(a: BufferSource, b: BufferSource): boolean {
  const [first, second] = [a, b].map((source) => viewBytes(source, "crypto.timingSafeEqual"));
  if (first.length !== second.length) throw rangeError("ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", "Input buffers must have the same byte length");
  return derive.sameBytes(first, second);
}

export function getRandomValues<View extends ArrayBufferView>(array: View): View {
  return crypto.getRandomValues(array);
}

export function randomUUID(): string {
  return crypto.randomUUID();
}

export function randomBytes(size: number): Buffer;
export function randomBytes(size: number, callback: Callback<Buffer>): void;
export function randomBytes(size: number, callback?: Callback<Buffer>): Buffer | void {
  const bytes = fillRandom(Buffer.alloc(size));
  return callback ? callBack(callback, bytes) : bytes;
}

/** The offset and the size count the target's elements. */
export function randomFillSync<Target extends BufferSource>(target: Target, offset: number = 0, size?: number): Target {
  const bytes = viewBytes(target, "crypto.randomFillSync");
  const unit = (target as Partial<Uint8Array>).BYTES_PER_ELEMENT ?? 1;
  const room = bytes.length / unit - checkInteger("offset", offset, 0, bytes.length / unit);
  fillRandom(bytes.subarray(offset * unit, (offset + checkInteger("size", size ?? room, 0, room)) * unit));
  return target;
}

export function randomFill<Target extends BufferSource>(target: Target, ...rest: [...range: number[], callback: Callback<Target>]): void {
  const callback = rest.pop() as Callback<Target>;
  callBack(callback, randomFillSync(target, ...(rest as number[])));
}

export function randomInt(minOrMax: number, max?: number): number;
export function randomInt(...args: [...range: number[], callback: Callback<number>]): void;
export function randomInt(...args: (number | undefined | Callback<number>)[]): number | void {
  const callback = args.find((argument) => typeof argument === "function");
  const [first, second] = args.filter((argument) => typeof argument !== "function");
  const min = second === undefined ? 0 : checkInteger("min", first, Number.MIN_SAFE_INTEGER);
  const range = checkInteger("max", second ?? first, min + 1, min + 2 ** 48 - 1) - min;
  let drawn: number;
  // Numbers past the last whole multiple of the range would favour its start.
  do drawn = randomBytes(6).reduce((sum, byte) => sum * 256 + byte, 0);
  while (drawn >= 2 ** 48 - (2 ** 48 % range));
  return callback ? callBack(callback, min + (drawn % range)) : min + (drawn % range);
}
