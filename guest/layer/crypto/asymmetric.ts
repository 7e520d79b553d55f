// Public and private keys of any family, and their containers: SPKI (RFC 5280) and PKCS #8 (RFC 5208).

import type { ShaName } from "../../web/crypto/hash.ts";
import { startSha } from "../../web/primitives.ts";
import { contentOf, type Item, readBits, readItem, readSequence, tags, write, writeBits, writeInteger } from "./der.ts";
import type { JsonWebKey } from "./key.ts";

/** How to sign. Each family reads the fields that concern it. */
export interface Scheme {
  hash: ShaName;
  /** Selects PSS for RSA. It counts bytes; "any" signs with the longest salt, and verifies with whichever was used. */
  saltLength?: number | "any";
  /** ECDSA's two numbers are in DER, and not side by side. */
  isDer?: boolean;
}

export interface KeyDetails {
  modulusLength?: number;
  publicExponent?: bigint;
  namedCurve?: string;
}

export interface AsymmetricKey {
  /** Node's name for the family. */
  readonly family: string;
  readonly type: "public" | "private";
  readonly details: KeyDetails;
  /** The contents of its AlgorithmIdentifier, in hex. */
  identifier(): string;
  /** What SPKI or PKCS #8 wraps, in hex. With standsAlone, it says all that the wrapper would. */
  encode(standsAlone?: boolean): string;
  toJwk(): JsonWebKey;
  toPublic(): AsymmetricKey;
  sign(message: Uint8Array, scheme: Scheme): Uint8Array;
  verify(message: Uint8Array, signature: Uint8Array, scheme: Scheme): boolean;
}

export interface Family {
  /** In hex. */
  readonly oid: string;
  readonly kty: string;
  decode(type: "public" | "private", bytes: Uint8Array, parameters?: Item): AsymmetricKey;
  fromJwk(jwk: JsonWebKey): AsymmetricKey;
  generate(namedCurve?: string): AsymmetricKey;
}

/** The error for what Node can do and the sandbox cannot. */
export class Unavailable extends Error {
  readonly code: string = "ERR_NOT_AVAILABLE";

  constructor(what: string, instead: string) {
    super(`${what} is not available in the sandbox; ${instead}`);
  }
}

/** A key, taken out of its container. */
export interface Unwrapped {
  oid: string;
  parameters?: Item;
  bytes: Uint8Array;
}

export function unwrap(type: "public" | "private", container: Item): Unwrapped {
  const items = readSequence(container);
  if (type === "private") contentOf(items.shift(), tags.integer);
  const [oid, parameters] = readSequence(items[0]);
  return { oid: contentOf(oid, tags.oid).toHex(), parameters, bytes: type === "private" ? contentOf(items[1], tags.octets) : readBits(items[1]) };
}

/** Returns a public key as SPKI, and a private one as PKCS #8. */
export function wrap(key: AsymmetricKey): Uint8Array<ArrayBuffer> {
  const identifier = write(tags.sequence, key.identifier());
  const items = key.type === "private" ? [writeInteger(0n), identifier, write(tags.octets, key.encode())] : [identifier, writeBits(key.encode())];
  return Uint8Array.fromHex(write(tags.sequence, ...items));
}

/** Returns the SPKI in an X.509 certificate, of which nothing else is read or checked. */
export function keyOfCertificate(der: Uint8Array): Item {
  const fields = readSequence(readSequence(readItem(der))[0]);
  return fields[fields[0]?.tag === tags.field0 ? 6 : 5];
}

export function digestOf(hash: ShaName, ...parts: Uint8Array[]): Uint8Array {
  return parts.reduce((running, part) => running.update(part), startSha(hash)).digest();
}

export function readJwkField(jwk: JsonWebKey, name: keyof JsonWebKey): Uint8Array {
  const text = jwk[name];
  if (typeof text !== "string") throw new TypeError(`the JWK's "${name}" must be a string`);
  return Buffer.from(text, "base64url");
}

export function toJwkField(bytes: Uint8Array): string {
  return Buffer.from(bytes).toString("base64url");
}
