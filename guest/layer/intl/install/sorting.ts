import { Collator } from "../collator.ts";
import { boundMethod, define, provide } from "./namespace.ts";

provide("Collator", Collator);

const collator = boundMethod<number>("Collator", "compare");
/** A sort calls localeCompare for every pair, and mostly with neither locales nor options. */
let plain: ReturnType<typeof collator> | undefined;

define(String.prototype, {
  localeCompare(this: unknown, other: unknown, locales?: unknown, options?: unknown): number {
    if (this == null) throw new TypeError(`localeCompare was called on ${this}`);
    if (locales === undefined && options === undefined) return (plain ??= collator(locales, options))(this, other);
    return collator(locales, options)(this, other);
  },
});
