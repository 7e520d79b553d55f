import type { KeyDetails } from "../../crypto/asymmetric.ts";
import { type CryptoKey, type JsonWebKey, type KeyType, secretOf } from "../../crypto/key.ts";
import { sameBytes } from "../../crypto/hmac.ts";
import type { KeyEncoding } from "./key-formats.ts";

/** Throws for a function of node:crypto that the build saw no use of. */
export function refuseLeftOut(name: string): never {
  throw Object.assign(new Error(`crypto.${name} is not in this module: import it by name`), { code: "ERR_NOT_AVAILABLE" });
}

/** A secret key. crypto-keys.ts has the other kinds. */
export class KeyObject {
  declare readonly asymmetricKeyType?: string;
  declare readonly asymmetricKeyDetails?: KeyDetails;
  readonly #secret: Buffer;

  static from(key: CryptoKey): KeyObject {
    return key.type === "secret" ? new KeyObject(secretOf(key)) : refuseLeftOut("createPublicKey");
  }

  constructor(secret: Uint8Array) {
    this.#secret = Buffer.from(secret);
  }

  get type(): KeyType {
    return "secret";
  }

  get symmetricKeySize(): number | undefined {
    return this.#secret.length;
  }

  get [Symbol.toStringTag](): string {
    return "KeyObject";
  }

  export(options?: { format?: "buffer" }): Buffer;
  export(options: { format: "jwk" }): JsonWebKey;
  export(options: KeyEncoding & { format: "pem" }): string;
  export(options: KeyEncoding & { format: "der" }): Buffer;
  export(options?: { format?: string }): unknown {
    return options?.format === "jwk" ? { kty: "oct", k: this.#secret.toString("base64url") } : Buffer.from(this.#secret);
  }

  equals(other: KeyObject): boolean {
    return other.type === "secret" && sameBytes(this.#secret, other.#secret);
  }
}
