import { DOMException } from "../dom-exception.ts";

/** A hash in progress. */
export interface Hash {
  readonly blockSize: number;
  update(bytes: Uint8Array): Hash;
  /** Ends the hash. */
  digest(): Uint8Array;
  clone(): Hash;
  /** Returns a function that hashes a digest's worth of bytes after those taken so far, faster than clone does. */
  chain?(): (digest: Uint8Array) => Uint8Array;
}

const shaNames = ["SHA-1", "SHA-256", "SHA-384", "SHA-512"] as const;

export type ShaName = (typeof shaNames)[number];

/** Returns the name of a hash that Web Crypto has, or throws. */
export function webHashName(algorithm: string | { name: string }): ShaName {
  const name = `${typeof algorithm === "object" ? algorithm.name : algorithm}`;
  const found = shaNames.find((candidate) => candidate === name.toUpperCase());
  if (found) return found;
  throw new DOMException(`crypto.subtle has no hash "${name}"; it has ${shaNames.join(", ")}`, "NotSupportedError");
}
