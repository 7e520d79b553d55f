// The signatures of node:crypto. This file adds them, and the keys, to that module.

import nodeCrypto from "node:crypto";
import { checkInteger, typeError } from "../../web/buffer/errors.ts";
import type { ShaName } from "../../web/crypto/hash.ts";
import { type AsymmetricKey, type Scheme, digestOf, Unavailable } from "../crypto/asymmetric.ts";
import { createPrivateKey, createPublicKey, generateKeyPair, generateKeyPairSync, getCurves, type KeyInput, type KeyOptions, readKey } from "./crypto-keys.ts";
import { type Callback, callBack, type Data, toBuffer, toBytes } from "./internal/arguments.ts";
import { invalidOption } from "./internal/key-formats.ts";

export const constants = {
  RSA_PKCS1_PADDING: 1,
  // These three are refused. Were they undefined, they would select the default.
  RSA_NO_PADDING: 3,
  RSA_PKCS1_OAEP_PADDING: 4,
  RSA_X931_PADDING: 5,
  RSA_PKCS1_PSS_PADDING: 6,
  RSA_PSS_SALTLEN_DIGEST: -1,
  RSA_PSS_SALTLEN_MAX_SIGN: -2,
  RSA_PSS_SALTLEN_AUTO: -2,
} as const;

interface SignOptions {
  padding?: number;
  saltLength?: number;
  dsaEncoding?: "der" | "ieee-p1363";
}

type SigningKey = KeyInput | (KeyOptions & SignOptions);

function readHashName(algorithm: string): ShaName {
  const bits = /^(?:rsa-|ecdsa-with-)?sha(?:2?-)?(1|256|384|512)(?:WithRSAEncryption)?$/i.exec(algorithm)?.[1];
  if (bits) return `SHA-${bits}` as ShaName;
  const message = `Invalid digest: the sandbox cannot sign with "${algorithm}"; it has sha1, sha256, sha384, sha512`;
  throw Object.assign(new Error(message), { code: "ERR_CRYPTO_INVALID_DIGEST" });
}

function schemeOf(key: AsymmetricKey, named: ShaName | undefined, input: SigningKey): Scheme {
  const { padding = constants.RSA_PKCS1_PADDING, saltLength = constants.RSA_PSS_SALTLEN_AUTO, dsaEncoding = "der", context } = input as SignOptions & { context?: Data };
  if (dsaEncoding !== "der" && dsaEncoding !== "ieee-p1363") throw invalidOption("dsaEncoding", dsaEncoding);
  if (context !== undefined) throw new Unavailable("A signature's context", "leave it out");
  if (key.family === "ed25519" && named) {
    throw Object.assign(new Error("Ed25519 takes no hash: use crypto.sign(null, …) or crypto.verify(null, …)"), { code: "ERR_CRYPTO_UNSUPPORTED_OPERATION" });
  }
  const hash = named ?? "SHA-256";
  if (key.family !== "rsa" || padding === constants.RSA_PKCS1_PADDING) return { hash, isDer: dsaEncoding === "der" };
  if (padding !== constants.RSA_PKCS1_PSS_PADDING) throw new Unavailable(`The padding ${padding}`, "it has RSA_PKCS1_PADDING and RSA_PKCS1_PSS_PADDING");
  if (saltLength === constants.RSA_PSS_SALTLEN_AUTO) return { hash, saltLength: "any" };
  return { hash, saltLength: saltLength === constants.RSA_PSS_SALTLEN_DIGEST ? digestOf(hash).length : checkInteger("saltLength", saltLength, 0) };
}

function signWith(hash: ShaName | undefined, message: Uint8Array, input: SigningKey): Buffer {
  const key = readKey(input, "private");
  return toBuffer(key.sign(message, schemeOf(key, hash, input)));
}

function verifyWith(hash: ShaName | undefined, message: Uint8Array, input: SigningKey, signature: Uint8Array): boolean {
  const key = readKey(input, "public");
  return key.verify(message, signature, schemeOf(key, hash, input));
}

export function sign(algorithm: string | null | undefined, data: Data, key: SigningKey): Buffer;
export function sign(algorithm: string | null | undefined, data: Data, key: SigningKey, callback: Callback<Buffer>): void;
export function sign(algorithm: string | null | undefined, data: Data, key: SigningKey, callback?: Callback<Buffer>): Buffer | void {
  const signature = signWith(algorithm == null ? undefined : readHashName(algorithm), toBytes("data", data), key);
  return callback ? callBack(callback, signature) : signature;
}

export function verify(algorithm: string | null | undefined, data: Data, key: SigningKey, signature: Exclude<Data, string>): boolean;
export function verify(algorithm: string | null | undefined, data: Data, key: SigningKey, signature: Exclude<Data, string>, callback: Callback<boolean>): void;
export function verify(algorithm: string | null | undefined, data: Data, key: SigningKey, signature: Data, callback?: Callback<boolean>): boolean | void {
  if (typeof signature === "string") throw typeError("ERR_INVALID_ARG_TYPE", "The signature must be a Buffer or a typed array, not a string");
  const isValid = verifyWith(algorithm == null ? undefined : readHashName(algorithm), toBytes("data", data), key, toBytes("signature", signature));
  return callback ? callBack(callback, isValid) : isValid;
}

/** A message that is given in pieces. Of a stream's methods it has only write and end. */
class Message {
  protected readonly hash: ShaName;
  private pieces: Uint8Array[] | undefined = [];

  constructor(algorithm: string) {
    this.hash = readHashName(algorithm);
  }

  update(data: Data, encoding?: string): this {
    this.unfinished().push(new Uint8Array(toBytes("data", data, encoding)));
    return this;
  }

  write(data: Data, encoding?: string): boolean {
    this.update(data, encoding);
    return true;
  }

  end(data?: Data, encoding?: string): this {
    return data === undefined ? this : this.update(data, encoding);
  }

  protected finish(): Uint8Array {
    const whole = Buffer.concat(this.unfinished());
    this.pieces = undefined;
    return whole;
  }

  private unfinished(): Uint8Array[] {
    if (!this.pieces) throw Object.assign(new Error("Not initialised: sign or verify was already called"), { code: "ERR_CRYPTO_INVALID_STATE" });
    return this.pieces;
  }
}

export class Sign extends Message {
  sign(key: SigningKey): Buffer;
  sign(key: SigningKey, encoding: string): string;
  sign(key: SigningKey, encoding?: string): Buffer | string {
    const signature = signWith(this.hash, this.finish(), key);
    return encoding && encoding !== "buffer" ? signature.toString(encoding) : signature;
  }
}

export class Verify extends Message {
  verify(key: SigningKey, signature: Data, encoding?: string): boolean {
    return verifyWith(this.hash, this.finish(), key, toBytes("signature", signature, encoding));
  }
}

export function createSign(algorithm: string): Sign {
  return new Sign(algorithm);
}

export function createVerify(algorithm: string): Verify {
  return new Verify(algorithm);
}

Object.assign(nodeCrypto, { constants, createSign, createVerify, sign, verify, Sign, Verify });
Object.assign(nodeCrypto, { createPrivateKey, createPublicKey, generateKeyPair, generateKeyPairSync, getCurves });
