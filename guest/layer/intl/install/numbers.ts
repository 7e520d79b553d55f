import { knownCurrencies, knownUnits, NumberFormat } from "../number-format.ts";
import { boundMethod, define, provide, supportedValues } from "./namespace.ts";

provide("NumberFormat", NumberFormat);
supportedValues.set("currency", knownCurrencies).set("unit", knownUnits);

const formatter = boundMethod<string>("NumberFormat", "format");

for (const prototype of [Number.prototype, BigInt.prototype]) {
  define(prototype, {
    toLocaleString(this: unknown, locales?: unknown, options?: unknown): string {
      return formatter(locales, options)(Reflect.apply(prototype.valueOf, this, []));
    },
  });
}

// The engine's own pass no arguments on to the items.
for (const prototype of [Array.prototype, Object.getPrototypeOf(Uint8Array.prototype)]) {
  define(prototype, {
    toLocaleString(this: ArrayLike<{ toLocaleString(...args: unknown[]): string } | undefined>, locales?: unknown, options?: unknown): string {
      return Array.from(this, (item) => item?.toLocaleString(locales, options)).join();
    },
  });
}
