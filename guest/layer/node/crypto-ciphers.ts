// The ciphers of node:crypto. This file adds them to that module.

import nodeCrypto from "node:crypto";
import { rangeError, typeError } from "../../web/buffer/errors.ts";
import { blockSize, Cbc, Gcm, keySizes, minGcmIvSize, tagSizes } from "../crypto/aes.ts";
import { CryptoKey } from "../crypto/key.ts";
import { type Data, toBuffer, toBytes } from "./internal/arguments.ts";
import { KeyObject } from "./internal/key-object.ts";
import { lacking } from "./internal/lacking.ts";
import { StringDecoder } from "./string_decoder.ts";

type SecretKey = Data | KeyObject | CryptoKey;

interface CipherOptions {
  authTagLength?: number;
  /** Of a key that is a string. */
  encoding?: string;
}

export function getCiphers(): string[] {
  return keySizes.flatMap((size) => [`aes-${size * 8}-cbc`, `aes-${size * 8}-gcm`]);
}

function codedError(code: string, message: string): Error {
  return Object.assign(new Error(message), { code });
}

function invalidState(method: string): Error {
  return codedError("ERR_CRYPTO_INVALID_STATE", `Invalid state for operation ${method}`);
}

function checkTagSize(size: number, allowed: readonly number[]): void {
  if (!allowed.includes(size)) throw typeError("ERR_CRYPTO_INVALID_AUTH_TAG", `Invalid authentication tag length: ${size}`);
}

function start(algorithm: string, key: SecretKey, iv: Data | null, isDecrypting: boolean, encoding?: string): Cbc | Gcm {
  const name = `${algorithm}`.toLowerCase().replace(/^aes(\d+)$/, "aes-$1-cbc").replace(/^id-aes/, "aes-");
  if (!getCiphers().includes(name)) throw codedError("ERR_CRYPTO_UNKNOWN_CIPHER", `Unknown cipher: the sandbox has no "${algorithm}"; it has ${getCiphers().join(", ")}`);
  const [, bits, mode] = name.split("-");
  const keyObject = key instanceof CryptoKey ? KeyObject.from(key) : key;
  const secret = keyObject instanceof KeyObject ? keyObject.export() : toBytes("key", keyObject, encoding);
  const nonce = toBytes("iv", iv === null ? "" : iv);
  if (mode === "cbc" ? nonce.length !== blockSize : nonce.length < minGcmIvSize) {
    const needed = mode === "cbc" ? blockSize : `at least ${minGcmIvSize}`;
    throw typeError("ERR_CRYPTO_INVALID_IV", `Invalid initialization vector: ${name} needs ${needed} bytes, not ${nonce.length}`);
  }
  if (secret.length * 8 !== Number(bits)) throw rangeError("ERR_CRYPTO_INVALID_KEYLEN", `Invalid key length: ${name} needs ${Number(bits) / 8} bytes, not ${secret.length}`);
  return new (mode === "cbc" ? Cbc : Gcm)(secret, nonce, isDecrypting);
}

/** What createCipheriv and createDecipheriv return. Unlike Node's, it is not a stream. */
export class Cipher {
  readonly #mode: Cbc | Gcm;
  readonly #isDecrypting: boolean;
  readonly #tagSize: number | undefined;
  #stage: "new" | "updated" | "finished" = "new";
  #additionalData: Uint8Array = new Uint8Array(0);
  #tag: Uint8Array | undefined;
  #output: { encoding: string; decoder: StringDecoder } | undefined;

  constructor(algorithm: string, key: SecretKey, iv: Data | null, isDecrypting: boolean, options?: CipherOptions) {
    this.#mode = start(algorithm, key, iv, isDecrypting, options?.encoding);
    this.#isDecrypting = isDecrypting;
    this.#tagSize = options?.authTagLength ?? undefined;
    if (this.#mode instanceof Gcm) checkTagSize(this.#tagSize ?? blockSize, tagSizes);
  }

  update(data: Data, inputEncoding?: string): Buffer;
  update(data: Data, inputEncoding: string | undefined, outputEncoding: string): string;
  update(data: Data, inputEncoding?: string, outputEncoding?: string): Buffer | string {
    if (this.#stage === "finished") throw new Error("Trying to add data in unsupported state");
    if (typeof data === "string" && inputEncoding === "hex" && data.length % 2 === 1) throw typeError("ERR_INVALID_ARG_VALUE", "The data has an odd number of hex digits");
    const output = this.#mode.update(toBytes("data", data, inputEncoding));
    this.#stage = "updated";
    return this.#encode(output, outputEncoding, "write");
  }

  final(): Buffer;
  final(outputEncoding: string): string;
  final(outputEncoding?: string): Buffer | string {
    if (this.#stage === "finished") throw invalidState("final");
    this.#stage = "finished";
    return this.#encode(this.#mode instanceof Cbc ? finishCbc(this.#mode) : this.#finishGcm(this.#mode), outputEncoding, "end");
  }

  setAutoPadding(isPadded?: boolean): this {
    if (this.#stage === "finished") throw invalidState("setAutoPadding");
    // As in Node, no argument turns it off.
    if (this.#mode instanceof Cbc) this.#mode.isPadded = Boolean(isPadded);
    return this;
  }

  setAAD(data: Data, options?: { encoding?: string; plaintextLength?: number }): this {
    if (this.#mode instanceof Cbc || this.#stage !== "new") throw invalidState("setAAD");
    this.#additionalData = Buffer.concat([this.#additionalData, toBytes("buffer", data, options?.encoding)]);
    return this;
  }

  getAuthTag(): Buffer {
    if (this.#isDecrypting || !this.#tag) throw invalidState("getAuthTag");
    return Buffer.from(this.#tag);
  }

  setAuthTag(tag: Data, encoding?: string): this {
    if (this.#mode instanceof Cbc || !this.#isDecrypting || this.#tag || this.#stage === "finished") throw invalidState("setAuthTag");
    const bytes = new Uint8Array(toBytes("buffer", tag, encoding));
    checkTagSize(bytes.length, this.#tagSize === undefined ? tagSizes : [this.#tagSize]);
    this.#tag = bytes;
    return this;
  }

  #finishGcm(mode: Gcm): Uint8Array {
    if (!this.#isDecrypting) this.#tag = mode.tag(this.#additionalData, this.#tagSize ?? blockSize);
    else if (!this.#tag || !mode.hasTag(this.#additionalData, this.#tag)) throw new Error("Unsupported state or unable to authenticate data");
    return new Uint8Array(0);
  }

  /** A character, or a group of base64, may span two calls. */
  #encode(bytes: Uint8Array, name: string | undefined, method: "write" | "end"): Buffer | string {
    if (!name || name === "buffer") return toBuffer(bytes);
    const encoding = name.toLowerCase().replace("-", "").replace("binary", "latin1");
    this.#output ??= { encoding, decoder: new StringDecoder(encoding === "base64url" ? "base64" : encoding) };
    if (this.#output.encoding !== encoding) throw new Error("Cannot change encoding");
    const text = this.#output.decoder[method](bytes);
    return encoding === "base64url" ? Buffer.from(text, "base64").toString(encoding) : text;
  }
}

for (const method of ["end", "on", "pipe", "read", "write"]) Object.defineProperty(Cipher.prototype, method, { value: lacking(`A cipher's ${method}`) });

function finishCbc(mode: Cbc): Uint8Array {
  if (!mode.canEnd()) throw codedError("ERR_OSSL_WRONG_FINAL_BLOCK_LENGTH", "wrong final block length");
  try {
    return mode.final();
  } catch {
    throw codedError("ERR_OSSL_BAD_DECRYPT", "bad decrypt");
  }
}

export function createCipheriv(algorithm: string, key: SecretKey, iv: Data | null, options?: CipherOptions): Cipher {
  return new Cipher(algorithm, key, iv, false, options);
}

export function createDecipheriv(algorithm: string, key: SecretKey, iv: Data | null, options?: CipherOptions): Cipher {
  return new Cipher(algorithm, key, iv, true, options);
}

Object.assign(nodeCrypto, { createCipheriv, createDecipheriv, getCiphers });
