// What Web Crypto's signature algorithms have in common.

import { type BufferSource, viewBytes } from "../../../web/convert.ts";
import { DOMException } from "../../../web/dom-exception.ts";
import { type AsymmetricKey, type Family, type Scheme, unwrap, wrap } from "../asymmetric.ts";
import { readItem } from "../der.ts";
import { checkJwk, type CryptoKey, type JsonWebKey, type KeyAlgorithm, newKey, secretFor, secretOf } from "../key.ts";
import { checkExtractable, checkFormat, type Named } from "../subtle.ts";
import { addAlgorithm, failingAs, toArrayBuffer } from "./add.ts";

export interface SignatureAlgorithm {
  name: string;
  family: Family;
  /** Checks what importKey or generateKey was given, and returns the members that it adds to the key's algorithm. */
  readOptions(algorithm: Named): Partial<KeyAlgorithm>;
  /** Returns the members that the key itself adds. It throws if the key does not fit the options. */
  describe?(key: AsymmetricKey, options: Partial<KeyAlgorithm>): Partial<KeyAlgorithm>;
  /** Reads a public key in the format "raw". */
  readRaw?(bytes: Uint8Array, options: Partial<KeyAlgorithm>): AsymmetricKey;
  /** Returns the values that a JWK's "alg" may have. */
  jwkAlgorithms(options: Partial<KeyAlgorithm>): string[];
  /** Says that an exported JWK has the first of them. */
  exportsAlg?: boolean;
  scheme(algorithm: Named, key: CryptoKey): Scheme;
}

const parsed = new WeakMap<CryptoKey, AsymmetricKey>();

const usageOf = { public: "verify", private: "sign" };

export function addSignatureAlgorithm({ name, family, readOptions, describe, readRaw, jwkAlgorithms, exportsAlg, scheme }: SignatureAlgorithm): void {
  const formats = ["pkcs8", "spki", "jwk", ...(readRaw ? ["raw"] : [])];

  function toCryptoKey(key: AsymmetricKey, options: Partial<KeyAlgorithm>, extractable: boolean, usages: readonly string[]): CryptoKey {
    const made = newKey(wrap(key), { name, ...describe?.(key, options), ...options }, extractable, usages, [usageOf[key.type]], key.type);
    parsed.set(made, key);
    return made;
  }

  function readContainer(type: "public" | "private", der: Uint8Array): AsymmetricKey {
    const { oid, bytes, parameters } = unwrap(type, readItem(der));
    if (oid !== family.oid) throw new Error(`it is not a key for ${name}`);
    return family.decode(type, bytes, parameters);
  }

  function keyFor(key: CryptoKey, usage: string): AsymmetricKey {
    secretFor(key, name, usage);
    return parsed.get(key)!;
  }

  addAlgorithm(name, {
    importKey(format, data, algorithm, extractable, usages) {
      checkFormat("importKey", format, formats);
      const options = readOptions(algorithm);
      const bytes = format === "jwk" ? undefined : viewBytes(data as BufferSource, "crypto.subtle.importKey");
      if (!bytes) checkJwk(data as JsonWebKey, family.kty, jwkAlgorithms(options), "sig", extractable, usages);
      const key = failingAs("DataError", `cannot read the key as ${format}`, () => {
        if (!bytes) return family.fromJwk(data as JsonWebKey);
        return format === "raw" ? readRaw!(bytes, options) : readContainer(format === "spki" ? "public" : "private", bytes);
      });
      return toCryptoKey(key, options, extractable, usages);
    },

    exportKey(format, key) {
      const der = secretOf(key);
      checkFormat("exportKey", format, formats);
      checkExtractable(key);
      if (format === "jwk") return { key_ops: [...key.usages], ext: true, ...parsed.get(key)!.toJwk(), ...(exportsAlg && { alg: jwkAlgorithms(key.algorithm)[0] }) };
      if ((format === "pkcs8") !== (key.type === "private")) throw new DOMException(`a ${key.type} key has no format "${format}"`, "InvalidAccessError");
      return toArrayBuffer(format === "raw" ? Uint8Array.fromHex(parsed.get(key)!.encode()) : der);
    },

    generateKey(algorithm, extractable, usages) {
      const options = readOptions(algorithm);
      const key = failingAs("OperationError", "cannot generate the key", () => family.generate(options.namedCurve));
      return {
        publicKey: toCryptoKey(key.toPublic(), options, true, usages.filter((usage) => usage === "verify")),
        privateKey: toCryptoKey(key, options, extractable, usages.filter((usage) => usage !== "verify")),
      };
    },

    sign(algorithm, key, data) {
      const [signer, how, message] = [keyFor(key, "sign"), scheme(algorithm, key), viewBytes(data, "crypto.subtle.sign")];
      return toArrayBuffer(failingAs("OperationError", "cannot sign", () => signer.sign(message, how)));
    },

    verify(algorithm, key, signature, data) {
      return keyFor(key, "verify").verify(viewBytes(data, "crypto.subtle.verify"), viewBytes(signature, "crypto.subtle.verify"), scheme(algorithm, key));
    },
  });
}
