// The Intl object. The other files of this folder each add a constructor, and the methods of the language that use it.

import { leaveOut } from "../left-out.ts";
import { Locale } from "../locale.ts";
import { type Options, unsupported } from "../options.ts";
import { firstTag, getCanonicalLocales } from "../tags.ts";

type Service<Instance> = new (locales?: unknown, options?: unknown) => Instance;

const mostInstances = 50;

const namespace: Record<string, unknown> = Object.defineProperty({}, Symbol.toStringTag, { value: "Intl", configurable: true });
export { namespace as Intl };

/** Adds members as the language has them: replaceable, and not enumerable. */
export function define(target: object, members: object): void {
  for (const [name, value] of Object.entries(members)) Object.defineProperty(target, name, { value, writable: true, configurable: true });
}

export function provide(name: string, service: Service<object>): void {
  Object.defineProperty(service.prototype, Symbol.toStringTag, { value: `Intl.${name}`, configurable: true });
  // The three oldest constructors also work without `new`.
  const isOld = ["Collator", "DateTimeFormat", "NumberFormat"].includes(name);
  const constructor = isOld ? new Proxy(service, { apply: (_target, _self, [locales, options]) => new service(locales, options) }) : service;
  define(service.prototype, { constructor });
  define(namespace, { [name]: constructor });
}

/** Writes arguments as a key, unless they could change without the key changing. */
function keyOf(locales: unknown, options: unknown): string | undefined {
  if (typeof locales !== "string" && locales !== undefined) return undefined;
  let key = locales === undefined ? "" : `\0${locales}`;
  if (options === undefined) return key;
  if (!options || Object.getPrototypeOf(options) !== Object.prototype) return undefined;
  for (const name in options) {
    const value = (options as Options)[name];
    if (typeof value === "object" || typeof value === "function") return undefined;
    key += `\0${name} ${typeof value} ${value}`;
  }
  return key;
}

/** Tells, more quickly than keyOf, whether options are a plain object with just the count members of known. */
function sameOptions(options: unknown, known: Options, count: number): boolean {
  if (options === undefined) return count === 0;
  if (!options || Object.getPrototypeOf(options) !== Object.prototype) return false;
  let matches = 0;
  for (const name in options) {
    if (!(name in known) || (options as Options)[name] !== known[name]) return false;
    matches++;
  }
  return matches === count;
}

/**
 * Gives a bound method, such as `format`, of whichever constructor Intl has at the time, which may be FormatJS's.
 * It reuses instances, since toLocaleString and localeCompare are often called in a loop.
 */
export function boundMethod<Result>(name: string, method: string): (locales: unknown, options: unknown) => (...args: unknown[]) => Result {
  type Bound = (...args: unknown[]) => Result;
  const known = new Map<string | undefined, Bound>();
  let last: { locales: unknown; options: Options; count: number; bound: Bound } | undefined;
  return (locales, options) => {
    if (last && last.locales === locales && sameOptions(options, last.options, last.count)) return last.bound;
    const key = keyOf(locales, options);
    let bound = known.get(key);
    if (!bound) {
      bound = new (namespace[name] as Service<Record<string, Bound>>)(locales, options)[method];
      if (known.size >= mostInstances) known.clear();
      if (key !== undefined) known.set(key, bound);
    }
    if (key !== undefined) last = { locales, options: { ...(options as Options) }, count: Object.keys(options ?? {}).length, bound };
    return bound;
  };
}

/** What supportedValuesOf lists for each key. */
export const supportedValues = new Map<string, () => string[]>([
  ["calendar", () => ["gregory"]],
  ["collation", () => []],
  ["numberingSystem", () => ["latn"]],
]);

leaveOut("Intl", namespace, "Collator DateTimeFormat ListFormat NumberFormat PluralRules RelativeTimeFormat Segmenter");
provide("Locale", Locale);
for (const name of ["DisplayNames", "DurationFormat"]) {
  provide(name, class {
    constructor(locales: unknown) {
      const tag = firstTag(locales);
      throw unsupported(name, `the locale "${tag.text}", or any other`, tag.baseName);
    }

    static supportedLocalesOf(): string[] {
      return [];
    }
  });
}
define(namespace, {
  getCanonicalLocales,
  supportedValuesOf(key: string): string[] {
    const list = supportedValues.get(key);
    if (!list) throw new RangeError(`Intl.supportedValuesOf has no key "${key}"; use one of ${[...supportedValues.keys()].join(", ")}`);
    return list();
  },
});
