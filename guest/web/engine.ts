// What QuickJS-NG has beyond the ES2023 library that the type check knows.

declare global {
  interface String {
    toWellFormed(): string;
  }
  interface ArrayBuffer {
    readonly detached: boolean;
    transfer(length?: number): ArrayBuffer;
  }
  interface Uint8Array<TArrayBuffer extends ArrayBufferLike> {
    toBase64(options?: { alphabet?: "base64" | "base64url"; omitPadding?: boolean }): string;
    toHex(): string;
  }
  interface Uint8ArrayConstructor {
    fromBase64(text: string, options?: { alphabet?: "base64" | "base64url" }): Uint8Array<ArrayBuffer>;
    fromHex(text: string): Uint8Array<ArrayBuffer>;
  }
}

export {};
