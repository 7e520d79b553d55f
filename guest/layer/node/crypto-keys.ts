// The public and private keys of node:crypto.

import { typeError } from "../../web/buffer/errors.ts";
import { isArrayBuffer } from "../../web/convert.ts";
import { stateOf } from "../../web/state.ts";
import { type AsymmetricKey, type KeyDetails, Unavailable, wrap } from "../crypto/asymmetric.ts";
import { sameBytes } from "../crypto/hmac.ts";
import { CryptoKey, type JsonWebKey, secretOf } from "../crypto/key.ts";
import { checkFunction, type Data, toBuffer, toBytes } from "./internal/arguments.ts";
import { encryptedKey, families, invalidOption, type KeyEncoding, readDer, readJwk, readPem, unknownFamily, writeKey } from "./internal/key-formats.ts";
import { KeyObject } from "./internal/key-object.ts";

export interface KeyOptions {
  key: Data | KeyObject | CryptoKey | JsonWebKey;
  format?: "pem" | "der" | "jwk";
  type?: KeyEncoding["type"];
  /** Of a key that is a string. */
  encoding?: string;
}

export type KeyInput = Data | KeyObject | CryptoKey | KeyOptions;

const keys = new WeakMap<object, AsymmetricKey>();

class AsymmetricKeyObject extends KeyObject {
  constructor(key: AsymmetricKey) {
    super(new Uint8Array(0));
    keys.set(this, key);
  }

  override get type(): "public" | "private" {
    return keys.get(this)!.type;
  }

  override get symmetricKeySize(): undefined {
    return undefined;
  }

  // @ts-expect-error -- the base class only declares it
  get asymmetricKeyType(): string {
    return keys.get(this)!.family;
  }

  // @ts-expect-error -- the base class only declares it
  get asymmetricKeyDetails(): KeyDetails {
    return { ...keys.get(this)!.details };
  }

  override export(options?: { format?: string; cipher?: string; passphrase?: Data }): never {
    if (typeof options !== "object") throw typeError("ERR_INVALID_ARG_TYPE", `A ${this.type} key is no secret key, and exporting it needs a format`);
    if (options.cipher !== undefined || options.passphrase !== undefined) throw encryptedKey();
    return (options.format === "jwk" ? keys.get(this)!.toJwk() : writeKey(keys.get(this)!, options as KeyEncoding)) as never;
  }

  override equals(other: KeyObject): boolean {
    return other instanceof AsymmetricKeyObject && sameBytes(this[stateOf](), other[stateOf]());
  }

  [stateOf](): Uint8Array {
    return wrap(keys.get(this)!);
  }
}

const fromSecretKey = KeyObject.from;

KeyObject.from = (key) => {
  if (key.type === "secret") return fromSecretKey(key);
  return new AsymmetricKeyObject(readDer(secretOf(key), key.type === "public" ? "spki" : "pkcs8", key.type));
};

function isData(input: unknown): input is Data {
  return typeof input === "string" || ArrayBuffer.isView(input) || isArrayBuffer(input);
}

/** Reads a key in any form that Node takes. A private key serves where a public one is wanted. */
export function readKey(input: KeyInput, wanted: "public" | "private"): AsymmetricKey {
  const isBare = isData(input) || input instanceof KeyObject || input instanceof CryptoKey;
  const { key, format = "pem", type, encoding }: KeyOptions = isBare ? { key: input } : { ...input };
  if (key instanceof KeyObject || key instanceof CryptoKey) {
    if (key.type !== wanted && key.type !== "private") throw typeError("ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE", `A ${wanted} key is needed, not a ${key.type} one`);
    return keys.get(key instanceof CryptoKey ? KeyObject.from(key) : key)!;
  }
  if (format === "jwk") return readJwk(key as JsonWebKey, wanted);
  const bytes = toBytes("key", key as Data, encoding);
  if (format === "der") return readDer(bytes, type, wanted);
  if (format !== "pem") throw invalidOption("format", format);
  return readPem(toBuffer(bytes).toString(), wanted);
}

export function createPrivateKey(key: KeyInput): KeyObject {
  return new AsymmetricKeyObject(readKey(key, "private"));
}

export function createPublicKey(key: KeyInput): KeyObject {
  return new AsymmetricKeyObject(readKey(key, "public").toPublic());
}

type Encoding = KeyEncoding | { format: "jwk" };

interface PairOptions<Public, Private> {
  namedCurve?: string;
  paramEncoding?: "named";
  publicKeyEncoding?: Public;
  privateKeyEncoding?: Private;
}

type Encoded<As> = As extends { format: "pem" } ? string : As extends { format: "der" } ? Buffer : As extends { format: "jwk" } ? JsonWebKey : KeyObject;

export function generateKeyPairSync<Public extends Encoding | undefined = undefined, Private extends Encoding | undefined = undefined>(
  type: "ec" | "ed25519",
  options: PairOptions<Public, Private> = {},
): { publicKey: Encoded<Public>; privateKey: Encoded<Private> } {
  if (!Object.hasOwn(families, type)) throw unknownFamily(type);
  if (type === "ec" && typeof options.namedCurve !== "string") throw typeError("ERR_INVALID_ARG_TYPE", 'The "namedCurve" must be a string, such as "P-256"');
  if ((options.paramEncoding ?? "named") !== "named") throw new Unavailable(`The paramEncoding "${options.paramEncoding}"`, 'it has "named"');
  const key = families[type].generate(options.namedCurve);
  const encode = (part: AsymmetricKey, encoding?: Encoding): never => (encoding ? new AsymmetricKeyObject(part).export(encoding) : new AsymmetricKeyObject(part)) as never;
  return { publicKey: encode(key.toPublic(), options.publicKeyEncoding), privateKey: encode(key, options.privateKeyEncoding) };
}

type PairCallback<Public, Private> = (error: Error | null, publicKey: Encoded<Public>, privateKey: Encoded<Private>) => void;

export function generateKeyPair<Public extends Encoding | undefined = undefined, Private extends Encoding | undefined = undefined>(
  type: "ec" | "ed25519",
  ...rest: [options: PairOptions<Public, Private> | undefined, callback: PairCallback<Public, Private>] | [callback: PairCallback<Public, Private>]
): void {
  const [options, callback] = rest.length === 1 ? [undefined, rest[0]] : rest;
  checkFunction("callback", callback);
  const { publicKey, privateKey } = generateKeyPairSync(type, options);
  queueMicrotask(() => callback(null, publicKey, privateKey));
}

Object.defineProperty(generateKeyPair, Symbol.for("nodejs.util.promisify.custom"), {
  value: async (...args: Parameters<typeof generateKeyPairSync>) => generateKeyPairSync(...args),
});

export function getCurves(): string[] {
  return ["prime256v1", "secp384r1"];
}
