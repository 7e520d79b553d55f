import { md5 } from "@noble/hashes/legacy.js";
import { sha224 } from "@noble/hashes/sha2.js";
import type { Hash as Running, ShaName } from "../../../web/crypto/hash.ts";
import { startSha } from "../../../web/primitives.ts";
import { stateOf } from "../../../web/state.ts";
import { type Data, toBuffer, toBytes } from "./arguments.ts";

export const hashNames: readonly string[] = ["md5", "sha1", "sha224", "sha256", "sha384", "sha512"];

/** Starts a hash by one of the names that OpenSSL has for it. */
export function startHash(algorithm: string): Running {
  const name = `${algorithm}`.toLowerCase().replace(/^rsa-/, "").replace(/^sha2?-/, "sha");
  if (!hashNames.includes(name)) {
    const message = `Digest method not supported: the sandbox has no "${algorithm}"; it has ${hashNames.join(", ")}`;
    throw Object.assign(new Error(message), { code: "ERR_CRYPTO_INVALID_DIGEST" });
  }
  if (name === "md5" || name === "sha224") return fromNoble((name === "md5" ? md5 : sha224).create());
  return startSha(name.replace("sha", "SHA-") as ShaName);
}

interface NobleHash {
  blockLen: number;
  update(bytes: Uint8Array): NobleHash;
  digest(): Uint8Array;
  clone(): NobleHash;
}

function fromNoble(hash: NobleHash): Running {
  return {
    blockSize: hash.blockLen,
    update: (bytes) => fromNoble(hash.update(bytes)),
    digest: () => hash.digest(),
    clone: () => fromNoble(hash.clone()),
  };
}

/** What createHash and createHmac return. Unlike Node's, it is not a stream. */
export class Hash {
  #running: Running | undefined;

  constructor(running: Running) {
    this.#running = running;
  }

  update(data: Data, encoding?: string): this {
    this.#unfinished().update(toBytes("data", data, encoding));
    return this;
  }

  digest(encoding?: "buffer"): Buffer;
  digest(encoding: string): string;
  digest(encoding?: string): Buffer | string {
    const digest = toBuffer(this.#unfinished().digest());
    this.#running = undefined;
    return Buffer.isEncoding(encoding) ? digest.toString(encoding) : digest;
  }

  copy(): Hash {
    return new Hash(this.#unfinished().clone());
  }

  [stateOf](): Uint8Array | undefined {
    return this.#running?.clone().digest();
  }

  #unfinished(): Running {
    if (!this.#running) throw Object.assign(new Error("Digest already called"), { code: "ERR_CRYPTO_HASH_FINALIZED" });
    return this.#running;
  }
}
