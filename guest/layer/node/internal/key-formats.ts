// Reads and writes public and private keys as node:crypto takes them: PEM, DER and JWK.

import { typeError } from "../../../web/buffer/errors.ts";
import { type AsymmetricKey, type Family, keyOfCertificate, Unavailable, unwrap, wrap } from "../../crypto/asymmetric.ts";
import { type Item, readItem } from "../../crypto/der.ts";
import { ecdsa } from "../../crypto/ecdsa.ts";
import { ed25519 } from "../../crypto/ed25519.ts";
import type { JsonWebKey } from "../../crypto/key.ts";
import { rsa } from "../../crypto/rsa.ts";
import { toBuffer } from "./arguments.ts";

type KeyType = AsymmetricKey["type"];

export interface KeyEncoding {
  format: "pem" | "der";
  type: "pkcs8" | "spki" | "pkcs1" | "sec1";
}

export const families: Record<string, Family> = { rsa, ec: ecdsa, ed25519 };

/** Node's names for the families that only it has, by OID. */
const otherFamilies: Record<string, string> = {
  "2a864886f70d01010a": "rsa-pss",
  "2a8648ce380401": "dsa",
  "2b656e": "x25519",
  "2b656f": "x448",
  "2b6571": "ed448",
};

interface Container {
  /** In PEM. */
  label: string;
  /** Node's name for it. */
  name?: KeyEncoding["type"];
  holds: KeyType;
  /** The only family that it is for. */
  family?: string;
  find?(der: Uint8Array): Item;
}

/** The public ones come first, since Node prefers them where a file has several. */
const containers: Container[] = [
  { label: "PUBLIC KEY", name: "spki", holds: "public" },
  { label: "RSA PUBLIC KEY", name: "pkcs1", holds: "public", family: "rsa" },
  { label: "CERTIFICATE", holds: "public", find: keyOfCertificate },
  { label: "X509 CERTIFICATE", holds: "public", find: keyOfCertificate },
  { label: "TRUSTED CERTIFICATE", holds: "public", find: keyOfCertificate },
  { label: "PRIVATE KEY", name: "pkcs8", holds: "private" },
  { label: "RSA PRIVATE KEY", name: "pkcs1", holds: "private", family: "rsa" },
  { label: "EC PRIVATE KEY", name: "sec1", holds: "private", family: "ec" },
];

export function unknownFamily(name: string): Error {
  return new Unavailable(`A key of the type ${name}`, `it has ${Object.keys(families).join(", ")}`);
}

export function encryptedKey(): Error {
  return new Unavailable("A key with a passphrase", "decrypt it first, with `openssl pkey`");
}

/**
 * Stands for a key that Node reads and the sandbox cannot use, and throws when it is used. It must not throw
 * sooner: jsonwebtoken would then take a public key's text for an HMAC secret, with which anyone can sign.
 */
function unusableKey(family: string, type: KeyType, error: Error): AsymmetricKey {
  const refuse = (): never => {
    throw error;
  };
  const key = { family, type, identifier: refuse, encode: refuse, toJwk: refuse, sign: refuse, verify: refuse, toPublic: () => unusableKey(family, "public", error) };
  return Object.defineProperty(key, "details", { get: refuse }) as typeof key & AsymmetricKey;
}

function malformed(reason: string): Error {
  return Object.assign(new Error(`Cannot read the key: ${reason}`), { code: "ERR_OSSL_UNSUPPORTED" });
}

function open({ holds, family, find = readItem }: Container, der: Uint8Array): AsymmetricKey {
  let name = family ?? "";
  try {
    if (family) return families[family].decode(holds, der);
    const { oid, bytes, parameters } = unwrap(holds, find(der));
    name = Object.keys(families).find((candidate) => families[candidate].oid === oid) ?? otherFamilies[oid] ?? oid;
    if (!families[name]) throw unknownFamily(name);
    return families[name].decode(holds, bytes, parameters);
  } catch (error) {
    if (error instanceof Unavailable) return unusableKey(name, holds, error);
    throw malformed((error as Error).message);
  }
}

/** A private key serves where a public one is wanted. */
function containersFor(wanted: KeyType): Container[] {
  return containers.filter(({ holds }) => wanted === "public" || holds === "private");
}

export function readPem(text: string, wanted: KeyType): AsymmetricKey {
  const blocks = [...text.matchAll(/^\ufeff?-----BEGIN ([A-Z\d ]+)-----[^\S\n]*\n((?:[^-]|-(?!----))*)-----END \1-----/gm)];
  for (const container of containersFor(wanted)) {
    const body = blocks.find(([, label]) => label === container.label)?.[2];
    if (body?.includes("ENCRYPTED")) throw encryptedKey();
    if (body !== undefined) return open(container, Buffer.from(body, "base64"));
  }
  if (blocks.some(([, label]) => label === "ENCRYPTED PRIVATE KEY")) throw encryptedKey();
  if (blocks.length > 0) throw malformed(`a ${wanted} key is needed, and this is "${blocks[0][1]}"`);
  throw malformed(text.includes("-----\\n") ? String.raw`it has "\n" in place of its line breaks` : 'it is not PEM, which has the lines "-----BEGIN …" and "-----END …"');
}

export function readDer(der: Uint8Array, type: string | undefined, wanted: KeyType): AsymmetricKey {
  let failure: unknown = invalidOption("type", type);
  for (const container of containersFor(wanted).filter(({ name }) => name !== undefined && name === type)) {
    try {
      return open(container, der);
    } catch (error) {
      failure = error; // "pkcs1" names two
    }
  }
  throw failure;
}

export function readJwk(jwk: JsonWebKey, wanted: KeyType): AsymmetricKey {
  const family = Object.values(families).find(({ kty }) => kty === jwk?.kty);
  if (!family) throw invalidOption("kty", jwk?.kty);
  if (wanted === "private" && jwk.d === undefined) throw typeError("ERR_INVALID_ARG_TYPE", `A private key is needed, and the JWK has no "d"`);
  try {
    return family.fromJwk(wanted === "public" ? { ...jwk, d: undefined } : jwk);
  } catch (error) {
    throw error instanceof Unavailable ? error : typeError("ERR_CRYPTO_INVALID_JWK", `Cannot read the key: ${(error as Error).message}`);
  }
}

export function writeKey(key: AsymmetricKey, { format, type }: KeyEncoding): Buffer | string {
  if (format !== "pem" && format !== "der") throw invalidOption("format", format);
  const container = containers.find(({ name, holds }) => name !== undefined && name === type && holds === key.type);
  if (!container) throw invalidOption("type", type);
  if (container.family && container.family !== key.family) {
    throw Object.assign(new Error(`"${type}" is only for keys of the type ${container.family}`), { code: "ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS" });
  }
  const der = toBuffer(container.family ? Uint8Array.fromHex(key.encode(true)) : wrap(key));
  if (format === "der") return der;
  return `-----BEGIN ${container.label}-----\n${der.toString("base64").replace(/.{1,64}/g, "$&\n")}-----END ${container.label}-----\n`;
}

export function invalidOption(name: string, value: unknown): TypeError {
  return typeError("ERR_INVALID_ARG_VALUE", `The "${name}" cannot be ${typeof value === "string" ? `"${value}"` : value} here`);
}
