import { type Compress, compressHook, Sha, type ShaName } from "../../web/crypto/sha.ts";
import { sha1 } from "./sha1.ts";
import { sha256 } from "./sha256.ts";
import { sha512 } from "./sha512.ts";

/** A hash in progress. */
export interface Hash {
  readonly blockSize: number;
  update(bytes: Uint8Array): Hash;
  /** Ends the hash. */
  digest(): Uint8Array;
  clone(): Hash;
  /** See Sha.chain. */
  chain?(): (digest: Uint8Array) => Uint8Array;
}

const blockFunctions = { 1: sha1, 256: sha256, 512: sha512 };

const compressInJavaScript: Compress = (family, state, blocks) => {
  const view = new DataView(state.buffer, state.byteOffset);
  const words = Int32Array.from({ length: 16 }, (_, index) => view.getInt32(index * 4));
  blockFunctions[family](words, new DataView(blocks.buffer, blocks.byteOffset, blocks.length));
  words.forEach((word, index) => view.setInt32(index * 4, word));
};

/** Starts a hash, on the engine's own block functions if it has them. extism-js has none. */
export function startSha(name: ShaName): Sha {
  return new Sha(name, Reflect.get(crypto, compressHook) ?? compressInJavaScript);
}
