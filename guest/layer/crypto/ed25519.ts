// Ed25519 from @noble/curves, and its keys (RFC 8410 and RFC 8037).

import { type AsymmetricKey, type Family, type KeyDetails, readJwkField, toJwkField, Unavailable } from "./asymmetric.ts";
import { contentOf, readItem, tags, write } from "./der.ts";
import type * as library from "./ed25519-curve.ts";
import type { JsonWebKey } from "./key.ts";
import { fillRandom } from "./random.ts";

declare function require(path: string): typeof library;

// The library draws random bytes as it loads, which the layer must not do during a build.
const load = (): typeof library.ed25519 => require("./ed25519-curve.ts").ed25519;

const keySize = 32;

export const ed25519: Family = {
  oid: "2b6570",
  kty: "OKP",

  decode(type, bytes, parameters) {
    if (parameters) throw new Error("an Ed25519 key has no parameters");
    return type === "private" ? privateKey(contentOf(readItem(bytes), tags.octets)) : new EdKey(copyOf(bytes));
  },

  fromJwk(jwk) {
    if (typeof jwk.crv !== "string") throw new TypeError(`the JWK's "crv" must be a string`);
    if (jwk.crv !== "Ed25519") throw new Unavailable(`The curve ${jwk.crv}`, "it has Ed25519");
    const point = copyOf(readJwkField(jwk, "x"));
    const key = jwk.d === undefined ? new EdKey(point) : privateKey(readJwkField(jwk, "d"));
    if (key.toPublic().encode() !== point.toHex()) throw new Error("its public part belongs to another key");
    return key;
  },

  generate: () => privateKey(fillRandom(new Uint8Array(keySize))),
};

function copyOf(bytes: Uint8Array): Uint8Array {
  if (bytes.length !== keySize) throw new Error(`an Ed25519 key has ${keySize} bytes, not ${bytes.length}`);
  return new Uint8Array(bytes);
}

function privateKey(bytes: Uint8Array): AsymmetricKey {
  const secret = copyOf(bytes);
  return new EdKey(load().getPublicKey(secret), secret);
}

class EdKey implements AsymmetricKey {
  readonly family = "ed25519";
  readonly type: "public" | "private";
  readonly details: KeyDetails = {};
  private readonly point: Uint8Array;
  private readonly secret?: Uint8Array;

  constructor(point: Uint8Array, secret?: Uint8Array) {
    this.type = secret ? "private" : "public";
    this.point = point;
    this.secret = secret;
  }

  identifier(): string {
    return write(tags.oid, ed25519.oid);
  }

  encode(): string {
    return this.secret ? write(tags.octets, this.secret.toHex()) : this.point.toHex();
  }

  toJwk(): JsonWebKey {
    return { crv: "Ed25519", ...(this.secret && { d: toJwkField(this.secret) }), x: toJwkField(this.point), kty: ed25519.kty };
  }

  toPublic(): AsymmetricKey {
    return new EdKey(this.point);
  }

  sign(message: Uint8Array): Uint8Array {
    return load().sign(message, this.secret!);
  }

  verify(message: Uint8Array, signature: Uint8Array): boolean {
    // By default the library takes encodings that RFC 8032 forbids.
    return signature.length === keySize * 2 && load().verify(signature, message, this.point, { zip215: false });
  }
}
