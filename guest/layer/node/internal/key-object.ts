import { type CryptoKey, secretOf } from "../../crypto/key.ts";
import { sameBytes } from "../../crypto/hmac.ts";

/** A secret key. The sandbox has no other kind. */
export class KeyObject {
  readonly #secret: Buffer;

  static from(key: CryptoKey): KeyObject {
    return new KeyObject(secretOf(key));
  }

  constructor(secret: Uint8Array) {
    this.#secret = Buffer.from(secret);
  }

  get type(): "secret" {
    return "secret";
  }

  get symmetricKeySize(): number {
    return this.#secret.length;
  }

  get [Symbol.toStringTag](): string {
    return "KeyObject";
  }

  export(options?: { format?: "buffer" }): Buffer;
  export(options: { format: "jwk" }): { kty: "oct"; k: string };
  export(options?: { format?: string }): unknown {
    return options?.format === "jwk" ? { kty: "oct", k: this.#secret.toString("base64url") } : Buffer.from(this.#secret);
  }

  equals(other: KeyObject): boolean {
    return sameBytes(this.#secret, other.#secret);
  }
}
