// The two stores of names and values that a host keeps for a module.

import { lend, take, write } from "./arena.ts";
import { bytesOfEither, bytesOfText, isBinary } from "./bytes.ts";
import { requireHost } from "./loading.ts";
import { decodeUtf8 } from "./utf8.ts";

function writeKey(key: string, what: string): bigint {
  requireHost(what);
  return write(bytesOfText(key, what));
}

/** The host's configuration for the module. */
export const Config = {
  get(key: string): string | null {
    const value = take(lend("config_get", writeKey(key, "Config.get")));
    return value && decodeUtf8(value);
  },
};

/** Values that the host keeps between calls. */
export const Var = {
  /** An empty value removes the variable. As in extism-js, a value of any other type changes nothing. */
  set(name: string, value: unknown): void {
    if (typeof value !== "string" && !isBinary(value)) return;
    const bytes = bytesOfEither(value, "Var.set");
    lend("var_set", writeKey(name, "Var.set"), bytes.length > 0 ? write(bytes) : 0n);
  },
  getBytes(name: string): ArrayBuffer | null {
    return take(lend("var_get", writeKey(name, "Var.getBytes")))?.buffer ?? null;
  },
  getString(name: string): string | null {
    const value = take(lend("var_get", writeKey(name, "Var.getString")));
    return value && decodeUtf8(value);
  },
};
