// Adds algorithms to crypto.subtle. Only a module that has one of them holds this file.

import { DOMException } from "../../../web/dom-exception.ts";
import type { CryptoKey } from "../key.ts";
import type { KeyMethods, Named } from "../subtle.ts";

/** Which argument of each method names the algorithm. That of exportKey is a key. */
const algorithmAt = { importKey: 2, exportKey: 1, generateKey: 0, sign: 0, verify: 0, encrypt: 0, decrypt: 0, deriveKey: 2, wrapKey: 3, unwrapKey: 3 };

type Method = keyof typeof algorithmAt;

export type Methods = { [Name in Method]?: (...args: Parameters<KeyMethods[Name]>) => unknown };

/** Sends the calls that name the algorithm to methods, and any other call where it went before. */
export function addAlgorithm(name: string, methods: Methods): void {
  for (const method of Object.keys(methods) as Method[]) {
    const [own, others] = [methods[method], crypto.subtle[method]] as ((...args: unknown[]) => unknown)[];
    crypto.subtle[method] = (async (...args: unknown[]) => {
      const argument = args[algorithmAt[method]];
      const named = (method === "exportKey" ? (argument as CryptoKey)?.algorithm : argument) as Named;
      return (`${typeof named === "object" ? named?.name : named}`.toUpperCase() === name.toUpperCase() ? own : others)(...args);
    }) as never;
  }
}

/** Returns a member that an algorithm must have. */
export function required<Value>(algorithm: Named, member: string): Value {
  const value = (algorithm as unknown as Record<string, Value>)[member];
  if (value === undefined) throw new TypeError(`the algorithm needs "${member}"`);
  return value;
}

/** Runs an action, and rewords its error as Web Crypto's of that name. */
export function failingAs<Result>(name: "DataError" | "OperationError", what: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    if (error instanceof DOMException) throw error;
    const { code, message } = error as Error & { code?: string };
    throw code === "ERR_NOT_AVAILABLE" ? new DOMException(message, "NotSupportedError") : new DOMException(`${what}: ${message}`, name);
  }
}

export function toArrayBuffer(bytes: Uint8Array): ArrayBuffer {
  return new Uint8Array(bytes).buffer;
}
