// ECDSA from @noble/curves, and its keys (RFC 5480 and RFC 5915).

import { type AsymmetricKey, digestOf, type Family, type KeyDetails, readJwkField, type Scheme, toJwkField, Unavailable } from "./asymmetric.ts";
import { contentOf, readBits, readItem, readSequence, tags, write, writeBits, writeInteger } from "./der.ts";
import type * as library from "./ecdsa-curves.ts";
import type { JsonWebKey } from "./key.ts";

declare function require(path: string): typeof library;

interface Curve {
  name: string;
  openSslName: string;
  oid: string;
  /** The bytes in a coordinate, and in a secret. */
  size: number;
  load(): typeof library.p256;
}

// The library draws random bytes as it loads, which the layer must not do during a build.
const curves: Curve[] = [
  { name: "P-256", openSslName: "prime256v1", oid: "2a8648ce3d030107", size: 32, load: () => require("./ecdsa-curves.ts").p256 },
  { name: "P-384", openSslName: "secp384r1", oid: "2b81040022", size: 48, load: () => require("./ecdsa-curves.ts").p384 },
];

/** Other curves in common use, by OID, for the error's sake. */
const otherCurves: Record<string, string> = { "2b81040023": "P-521", "2b8104000a": "secp256k1" };

/** Finds a curve by either of its names, or its OID. */
function findCurve(id: string): Curve {
  const found = curves.find(({ name, openSslName, oid }) => [name, openSslName, oid].includes(id));
  if (!found) throw new Unavailable(`The curve ${otherCurves[id] ?? id}`, "it has P-256 and P-384");
  return found;
}

export const ecdsa: Family = {
  oid: "2a8648ce3d0201",
  kty: "EC",

  decode(type, bytes, parameters) {
    const [, secret, ...optional] = type === "private" ? readSequence(readItem(bytes)) : [];
    const [ownParameters, point] = [tags.field0, tags.field1].map((tag) => optional.find((item) => item.tag === tag)).map((item) => item && readItem(item.content));
    const named = parameters ?? ownParameters;
    if (named?.tag === tags.sequence) throw new Unavailable("A curve with explicit parameters", "use a key that names P-256 or P-384");
    const curve = findCurve(contentOf(named, tags.oid).toHex());
    return type === "private" ? privateKey(curve, contentOf(secret, tags.octets), point && readBits(point)) : new EcKey(curve, checkPoint(curve, bytes));
  },

  fromJwk(jwk) {
    if (typeof jwk.crv !== "string") throw new TypeError(`the JWK's "crv" must be a string`);
    const curve = findCurve(jwk.crv);
    const point = Uint8Array.of(4, ...toSize(curve, readJwkField(jwk, "x")), ...toSize(curve, readJwkField(jwk, "y")));
    return jwk.d === undefined ? new EcKey(curve, checkPoint(curve, point)) : privateKey(curve, readJwkField(jwk, "d"), point);
  },

  generate(namedCurve) {
    const curve = findCurve(namedCurve!);
    return privateKey(curve, curve.load().utils.randomSecretKey());
  },
};

/** Reads a bare point, which does not say its curve. */
export function readPoint(namedCurve: string, point: Uint8Array): AsymmetricKey {
  const curve = findCurve(namedCurve);
  return new EcKey(curve, checkPoint(curve, point));
}

/** Gives a number the curve's length. Some programs drop its leading zeros, or add one. */
function toSize(curve: Curve, number: Uint8Array): Uint8Array {
  const hex = number.toHex().replace(/^0+/, "");
  if (hex.length > curve.size * 2) throw new Error(`a number is too long for ${curve.name}`);
  return Uint8Array.fromHex(hex.padStart(curve.size * 2, "0"));
}

/** Returns a point uncompressed, or throws if it is not on the curve. */
function checkPoint(curve: Curve, point: Uint8Array): Uint8Array {
  return curve.load().Point.fromBytes(point).toBytes(false);
}

function privateKey(curve: Curve, number: Uint8Array, statedPoint?: Uint8Array): AsymmetricKey {
  const secret = toSize(curve, number);
  const point = curve.load().getPublicKey(secret, false);
  if (statedPoint && checkPoint(curve, statedPoint).toHex() !== point.toHex()) throw new Error("its public part belongs to another key");
  return new EcKey(curve, point, secret);
}

class EcKey implements AsymmetricKey {
  readonly family = "ec";
  readonly type: "public" | "private";
  readonly details: KeyDetails;
  private readonly curve: Curve;
  private readonly point: Uint8Array;
  private readonly secret?: Uint8Array;

  constructor(curve: Curve, point: Uint8Array, secret?: Uint8Array) {
    this.type = secret ? "private" : "public";
    this.details = { namedCurve: curve.openSslName };
    this.curve = curve;
    this.point = point;
    this.secret = secret;
  }

  identifier(): string {
    return write(tags.oid, ecdsa.oid) + write(tags.oid, this.curve.oid);
  }

  encode(standsAlone?: boolean): string {
    if (!this.secret) return this.point.toHex();
    const parameters = standsAlone ? write(tags.field0, write(tags.oid, this.curve.oid)) : "";
    return write(tags.sequence, writeInteger(1n), write(tags.octets, this.secret.toHex()), parameters, write(tags.field1, writeBits(this.point.toHex())));
  }

  toJwk(): JsonWebKey {
    const [x, y] = [this.point.subarray(1, -this.curve.size), this.point.subarray(-this.curve.size)].map(toJwkField);
    return { kty: ecdsa.kty, x, y, crv: this.curve.name, ...(this.secret && { d: toJwkField(this.secret) }) };
  }

  toPublic(): AsymmetricKey {
    return new EcKey(this.curve, this.point);
  }

  sign(message: Uint8Array, { hash, isDer }: Scheme): Uint8Array {
    return this.curve.load().sign(digestOf(hash, message), this.secret!, { prehash: false, extraEntropy: true, format: isDer ? "der" : "compact" });
  }

  verify(message: Uint8Array, signature: Uint8Array, { hash, isDer }: Scheme): boolean {
    if (!isDer && signature.length !== this.curve.size * 2) return false;
    // By default the library refuses a high s, which half of all signatures have.
    return this.curve.load().verify(signature, digestOf(hash, message), this.point, { prehash: false, lowS: false, format: isDer ? "der" : "compact" });
  }
}
