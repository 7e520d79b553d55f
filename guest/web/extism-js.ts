// The primitives on the native functions of extism-js 1.7. Those throw on a lone surrogate, and what they throw is a string.

import { concatBytes } from "./convert.ts";
import type { Hash, ShaName } from "./crypto/hash.ts";
import type { Answer, Primitives, RequestHead } from "./primitives.ts";

declare function __consoleWrite(level: string, text: string): void;
declare function __decodeUtf8BufferToString(buffer: ArrayBuffer, offset: number, length: number, fatal: boolean, keepMark: boolean): string;
declare function __encodeStringToUtf8Buffer(text: string): number[];
declare function __getRandomBytes(length: number): ArrayBuffer;
declare function __shaDigest(name: ShaName, message: ArrayBuffer): ArrayBuffer;
declare const Http: { request(head: RequestHead, body?: string): Answer };

let loading = true;

/** Called when the first call starts, since extism-js has no sign of that. */
export function endLoading(): void {
  loading = false;
}

/** The native function gives an array of numbers, eight bytes for each byte, so long text goes through it in pieces. */
const unitsPerPiece = 4096;

const { apply } = Reflect;
const { of } = Uint8Array;

// Uint8Array's constructor would first copy the array through its iterator.
const encodePiece = (text: string): Uint8Array<ArrayBuffer> => apply(of, Uint8Array, __encodeStringToUtf8Buffer(text.toWellFormed()));

function encodeUtf8(text: string): Uint8Array<ArrayBuffer> {
  if (text.length <= unitsPerPiece) return encodePiece(text);
  const pieces: Uint8Array[] = [];
  for (let start = 0, end; start < text.length; start = end) {
    end = start + unitsPerPiece;
    if (text.codePointAt(end - 1)! > 0xffff) end++;
    pieces.push(encodePiece(text.slice(start, end)));
  }
  return concatBytes(pieces);
}

function decodeUtf8(bytes: Uint8Array, onError?: () => void): string {
  // The native function copies the whole buffer, however small the view.
  const { buffer } = new Uint8Array(bytes);
  try {
    return __decodeUtf8BufferToString(buffer, 0, bytes.length, onError !== undefined, true);
  } catch (thrown) {
    if (!onError) throw thrown;
    onError();
    return decodeUtf8(bytes);
  }
}

/** The native hash takes a whole message, so this keeps the pieces until the end. */
function collectingSha(name: ShaName, pieces: Uint8Array[] = []): Hash {
  return {
    blockSize: name === "SHA-384" || name === "SHA-512" ? 128 : 64,
    update(bytes) {
      pieces.push(new Uint8Array(bytes));
      return this;
    },
    digest: () => new Uint8Array(__shaDigest(name, concatBytes(pieces).buffer)),
    clone: () => collectingSha(name, [...pieces]),
    chain() {
      const start = concatBytes(pieces);
      const message = concatBytes([start, this.digest()]);
      const { buffer } = message;
      const last = message.subarray(start.length);
      return (digest) => (last.set(digest), new Uint8Array(__shaDigest(name, buffer)));
    },
  };
}

export function fromExtismJs(): Primitives {
  const send = Http.request; // taken before the layer replaces it
  return {
    isLoading: () => loading,
    log(level, text) {
      // There is no host during the build, and a call to it would fail the build.
      if (!loading) __consoleWrite(level, text.toWellFormed());
    },
    randomBytes: (length) => new Uint8Array(__getRandomBytes(length)),
    encodeUtf8,
    decodeUtf8,
    startSha: collectingSha,
    request(head, body) {
      try {
        return body ? send(head, body) : send(head);
      } catch (thrown) {
        if (typeof thrown === "string" && thrown.includes("utf-8")) return undefined;
        throw thrown;
      }
    },
  };
}
