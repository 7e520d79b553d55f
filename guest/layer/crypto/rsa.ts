// RSA signatures and keys (RFC 8017), on @noble's modular arithmetic. No audited library in plain JavaScript has them.

import { invert, mod, pow } from "@noble/curves/abstract/modular.js";
import { bytesToNumberBE, concatBytes, numberToBytesBE, numberToVarBytesBE } from "@noble/curves/utils.js";
import type { ShaName } from "../../web/crypto/hash.ts";
import { type AsymmetricKey, digestOf, type Family, type KeyDetails, readJwkField, type Scheme, toJwkField, Unavailable } from "./asymmetric.ts";
import { contentOf, readItem, readSequence, tags, write, writeInteger } from "./der.ts";
import type { JsonWebKey } from "./key.ts";
import { fillRandom } from "./random.ts";

/** A key's numbers, in the order of PKCS #1. A public key has the first two. */
const numberNames = ["n", "e", "d", "p", "q", "dp", "dq", "qi"] as const;

/** OpenSSL's limit. */
const maxBits = 16384;

const derNull = "0500";

const hashOids: Record<ShaName, string> = {
  "SHA-1": "2b0e03021a",
  "SHA-256": "608648016503040201",
  "SHA-384": "608648016503040202",
  "SHA-512": "608648016503040203",
};

export const rsa: Family = {
  oid: "2a864886f70d010101",
  kty: "RSA",

  decode(type, bytes) {
    const items = readSequence(readItem(bytes));
    const start = type === "private" ? 1 : 0; // after the version
    const count = type === "private" ? numberNames.length : 2;
    if (type === "private" && items[start + count]?.tag === tags.sequence) throw tooManyPrimes();
    if (items.length !== start + count) throw new Error(`it does not have the numbers of a ${type} RSA key`);
    return new RsaKey(items.slice(start).map((item) => bytesToNumberBE(contentOf(item, tags.integer))));
  },

  fromJwk(jwk) {
    if ("oth" in jwk) throw tooManyPrimes();
    return new RsaKey(numberNames.slice(0, jwk.d === undefined ? 2 : undefined).map((name) => bytesToNumberBE(readJwkField(jwk, name))));
  },

  generate() {
    throw new Unavailable("Generating an RSA key", "it would take seconds, so make the key elsewhere, or use ECDSA or Ed25519");
  },
};

function tooManyPrimes(): Error {
  return new Unavailable("An RSA key of more than two primes", "use one of two");
}

class RsaKey implements AsymmetricKey {
  readonly family = "rsa";
  readonly type: "public" | "private";
  readonly details: KeyDetails;
  private readonly numbers: bigint[];
  private readonly bits: number;
  /** The bytes in a signature. */
  private readonly size: number;

  constructor(numbers: bigint[]) {
    this.numbers = numbers;
    this.type = numbers.length > 2 ? "private" : "public";
    this.bits = numbers[0].toString(2).length;
    this.size = Math.ceil(this.bits / 8);
    this.details = { modulusLength: this.bits, publicExponent: numbers[1] };
  }

  identifier(): string {
    return write(tags.oid, rsa.oid) + derNull;
  }

  encode(): string {
    return write(tags.sequence, ...(this.type === "private" ? [0n, ...this.numbers] : this.numbers).map(writeInteger));
  }

  toJwk(): JsonWebKey {
    return { kty: rsa.kty, ...Object.fromEntries(this.numbers.map((value, index) => [numberNames[index], toJwkField(numberToVarBytesBE(value))])) };
  }

  toPublic(): AsymmetricKey {
    return new RsaKey(this.numbers.slice(0, 2));
  }

  sign(message: Uint8Array, { hash, saltLength }: Scheme): Uint8Array {
    const [n, e, , p, q, dp, dq, qi] = this.numbers;
    const digest = digestOf(hash, message);
    const longestSalt = Math.ceil((this.bits - 1) / 8) - digest.length - 2;
    if (saltLength !== undefined && longestSalt < (saltLength === "any" ? 0 : saltLength)) throw new Error("the key is too short for this hash and salt");
    const salt = saltLength === undefined ? undefined : fillRandom(new Uint8Array(saltLength === "any" ? longestSalt : saltLength));
    const padded = salt ? padPss(hash, digest, salt, this.bits - 1) : padPkcs1(hash, digest, this.size);
    if (padded === undefined) throw new Error("the key is too short for this hash");
    if (!this.isUsable() || p * q !== n) throw new Error("the key's numbers do not make an RSA key");

    // A random factor keeps the time that this takes independent of the message.
    const blind = bytesToNumberBE(fillRandom(new Uint8Array(this.size + 8))) % n;
    const blinded = (padded * pow(blind, e, n)) % n;
    const [modP, modQ] = [pow(blinded, dp, p), pow(blinded, dq, q)];
    const signature = ((modQ + q * mod(qi * (modP - modQ), p)) * invert(blind, n)) % n;
    // A signature that is right for only one prime would give that prime away.
    if (pow(signature, e, n) !== padded) throw new Error("the key's numbers do not make an RSA key");
    return numberToBytesBE(signature, this.size);
  }

  /** Pads the message again and compares the whole, so that no forgery can pass through a lax parser. */
  verify(message: Uint8Array, signature: Uint8Array, { hash, saltLength }: Scheme): boolean {
    const [n, e] = this.numbers;
    if (!this.isUsable() || signature.length !== this.size || bytesToNumberBE(signature) >= n) return false;
    const padded = pow(bytesToNumberBE(signature), e, n);
    const digest = digestOf(hash, message);
    if (saltLength === undefined) return padded === padPkcs1(hash, digest, this.size);
    const salt = saltOf(hash, digest.length, padded, this.bits - 1);
    return salt !== undefined && (saltLength === "any" || saltLength === salt.length) && padded === padPss(hash, digest, salt, this.bits - 1);
  }

  private isUsable(): boolean {
    const [n, e] = this.numbers;
    return this.bits <= maxBits && e > 1n && e < n;
  }
}

/** EMSA-PKCS1-v1_5. Returns undefined if size bytes are too few. */
function padPkcs1(hash: ShaName, digest: Uint8Array, size: number): bigint | undefined {
  const info = write(tags.sequence, write(tags.sequence, write(tags.oid, hashOids[hash]), derNull), write(tags.octets, digest.toHex()));
  const filler = size - info.length / 2 - 3;
  return filler < 8 ? undefined : BigInt(`0x0001${"ff".repeat(filler)}00${info}`);
}

/** EMSA-PSS. The salt must fit. */
function padPss(hash: ShaName, digest: Uint8Array, salt: Uint8Array, bits: number): bigint {
  const seed = digestOf(hash, new Uint8Array(8), digest, salt);
  const block = new Uint8Array(Math.ceil(bits / 8) - seed.length - 1);
  block.set(concatBytes(Uint8Array.of(1), salt), block.length - salt.length - 1);
  return bytesToNumberBE(concatBytes(mask(hash, seed, block, bits), seed, Uint8Array.of(0xbc)));
}

/** Returns what is in the salt's place, and checks nothing else. */
function saltOf(hash: ShaName, digestLength: number, padded: bigint, bits: number): Uint8Array | undefined {
  if (padded >> BigInt(bits) > 0n) return undefined;
  const bytes = numberToBytesBE(padded, Math.ceil(bits / 8));
  const block = mask(hash, bytes.subarray(-digestLength - 1, -1), bytes.subarray(0, -digestLength - 1), bits);
  const marker = block.indexOf(1);
  return marker < 0 ? undefined : block.subarray(marker + 1);
}

/** Applies or removes MGF1's mask, and clears the bits that the whole has no room for. */
function mask(hash: ShaName, seed: Uint8Array, block: Uint8Array, bits: number): Uint8Array {
  let stream: Uint8Array;
  const masked = block.map((byte, index) => {
    if (index % seed.length === 0) stream = digestOf(hash, seed, numberToBytesBE(index / seed.length, 4));
    return byte ^ stream[index % seed.length];
  });
  masked[0] &= 0xff >> (-bits & 7);
  return masked;
}
