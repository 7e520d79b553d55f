// All that the globals take from a compiler, beside its clock and the language, which has base64 and hex (engine.ts).

import type { Hash, ShaName } from "./crypto/hash.ts";
import { fromExtismJs } from "./extism-js.ts";

export type LogLevel = "debug" | "info" | "warn" | "error";

export interface RequestHead {
  url: string;
  method: string;
  headers: Record<string, string>;
}

export interface Answer {
  status: number;
  /** Empty unless the host chooses to show them. */
  headers: Record<string, string>;
  body: string;
}

export interface Primitives {
  /** Reports whether the program's top level is still running, so that what is kept ends up in the snapshot. */
  isLoading(): boolean;
  /** Sends one line to the host's log. */
  log(level: LogLevel, text: string): void;
  /** Returns bytes from the host's secure source of randomness. */
  randomBytes(length: number): Uint8Array<ArrayBuffer>;
  /** Encodes text into a buffer of its own. A lone surrogate becomes U+FFFD. */
  encodeUtf8(text: string): Uint8Array<ArrayBuffer>;
  /** Decodes bytes, with U+FFFD for each ill-formed sequence. If there is one, it calls onError. A byte order mark stays. */
  decodeUtf8(bytes: Uint8Array, onError?: () => void): string;
  startSha(name: ShaName): Hash;
  /** Sends a request and waits for the whole answer. Returns undefined if the answer's body is not UTF-8. */
  request(head: RequestHead, body: string): Answer | undefined;
}

/** What only our engine has. Each makes something faster, and changes no answer. */
export interface Shortcuts {
  atob(base64: string): string;
  btoa(binary: string): string;
  /** Reports whether a promise job is waiting to run. */
  hasJobs(): boolean;
  /** Asks the host to sleep. It may return early. */
  sleep(milliseconds: number): void;
}

/** The global that our compiler defines. */
export interface Engine extends Primitives, Shortcuts {
  /** Makes a stack overflow fail its call, or the build, with this message, even where the code catches it. */
  forbidOverflow(message: string): void;
}

declare const __neuralisEngine: Engine | undefined;

const primitives: Primitives & Partial<Shortcuts> = typeof __neuralisEngine === "object" ? __neuralisEngine : fromExtismJs();

export const { isLoading, log, randomBytes, encodeUtf8, decodeUtf8, startSha, request } = primitives;

export const shortcuts: Partial<Shortcuts> = primitives;

/** Milliseconds since 1970. It is taken now, so that a library's fake timers do not replace it. */
export const now: () => number = Date.now;
