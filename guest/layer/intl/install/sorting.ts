import { Collator } from "../collator.ts";
import { boundMethod, define, provide } from "./namespace.ts";

provide("Collator", Collator);

const collator = boundMethod<number>("Collator", "compare");

define(String.prototype, {
  localeCompare(this: unknown, other: unknown, locales?: unknown, options?: unknown): number {
    if (this == null) throw new TypeError(`localeCompare was called on ${this}`);
    return collator(locales, options)(this, other);
  },
});
