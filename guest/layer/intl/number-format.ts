import { numbers, words } from "./data/numbers.ts";
import { type NumberLayout, numberParts, type NumberStyle } from "./number-parts.ts";
import { choice, joinParts, type Options, type Part, toOptions, unsupported, withoutUndefined } from "./options.ts";
import { readRounding, toDecimal } from "./rounding.ts";
import { chooseLocale, requireSetting, resolvedLocale, rowOf, supportedLocales, type Tag } from "./tags.ts";
import { textsOf } from "./texts.ts";

const has = (tag: Tag): boolean => rowOf(tag) in numbers;

/** Lists the keys of the English words that match a pattern, by its first group. */
function wordKeys(pattern: RegExp): string[] {
  return Object.keys(textsOf(words, "en-US")).flatMap((key) => pattern.exec(key)?.[1] ?? []);
}

export const knownUnits = (): string[] => wordKeys(/^per-(.*)\.long$/);
export const knownCurrencies = (): string[] => wordKeys(/^([A-Z]{3})$/);

function readCurrency(options: Options, needed: boolean): Partial<NumberStyle> {
  const currency = options.currency === undefined ? undefined : String(options.currency).toUpperCase();
  if (currency === undefined && needed) throw new TypeError('the style "currency" needs a currency, such as "USD"');
  if (currency !== undefined && !/^[A-Z]{3}$/.test(currency)) throw new RangeError(`"${options.currency}" is not a currency code such as "USD"`);
  const currencyDisplay = choice(options, "currencyDisplay", ["code", "symbol", "narrowSymbol", "name"]) ?? "symbol";
  const currencySign = choice(options, "currencySign", ["standard", "accounting"]) ?? "standard";
  return needed ? { currency, currencyDisplay, currencySign } : {};
}

function readUnit(options: Options, needed: boolean): Partial<NumberStyle> {
  const unit = options.unit === undefined ? undefined : String(options.unit);
  if (unit === undefined && needed) throw new TypeError('the style "unit" needs a unit, such as "meter"');
  const simple = unit?.split("-per-") ?? [];
  if (simple.length > 2 || simple.some((name) => !textsOf(words, "en-US")[`per-${name}.long`])) {
    throw new RangeError(`"${unit}" is not a unit such as "meter" or "mile-per-hour"`);
  }
  const unitDisplay = choice(options, "unitDisplay", ["short", "narrow", "long"]) ?? "short";
  return needed ? { unit, unitDisplay } : {};
}

function readGrouping(options: Options, usual: "auto" | "min2"): NumberStyle["useGrouping"] {
  if (options.useGrouping === undefined) return usual;
  if (options.useGrouping === true) return "always";
  if (!options.useGrouping) return false;
  const word = choice(options, "useGrouping", ["always", "auto", "min2", "true", "false"]);
  return word === "always" || word === "auto" || word === "min2" ? word : usual;
}

function readStyle(options: Options): NumberStyle {
  const style = choice(options, "style", ["decimal", "percent", "currency", "unit"]) ?? "decimal";
  const notation = choice(options, "notation", ["standard", "scientific", "engineering", "compact"]) ?? "standard";
  const compactDisplay = choice(options, "compactDisplay", ["short", "long"]) ?? "short";
  return {
    style,
    ...readCurrency(options, style === "currency"),
    ...readUnit(options, style === "unit"),
    useGrouping: readGrouping(options, notation === "compact" ? "min2" : "auto"),
    notation,
    compactDisplay: notation === "compact" ? compactDisplay : undefined,
    signDisplay: choice(options, "signDisplay", ["auto", "never", "always", "exceptZero", "negative"]) ?? "auto",
  };
}

/** Names the option that makes a style need words, if one does. */
function wordyOption({ style, currencyDisplay, notation }: NumberStyle): string | undefined {
  if (style === "unit") return 'style "unit"';
  if (currencyDisplay === "name") return 'currencyDisplay "name"';
  return notation === "compact" ? 'notation "compact"' : undefined;
}

export class NumberFormat {
  readonly #tag: Tag;
  readonly #layout: NumberLayout;
  #format?: (value?: unknown) => string;

  constructor(locales?: unknown, given?: unknown) {
    const tag = chooseLocale("NumberFormat", locales, has);
    const options = toOptions(given);
    requireSetting("NumberFormat", tag, options, "numberingSystem", "nu", "latn");
    const style = readStyle(options);
    const row = rowOf(tag);
    const wordy = wordyOption(style);
    if (wordy && !(row in words)) throw unsupported("NumberFormat", `the ${wordy} in "${tag.text}"`, tag.baseName);
    const symbols = textsOf(numbers, row);
    const places = style.currency ? Number(symbols[`${style.currency}.places`] || 2) : 0;
    const rounding = readRounding(options, places, style.currency || style.style === "percent" ? places : 3, style.notation === "compact");
    this.#tag = tag;
    this.#layout = { ...style, rounding, symbols, words: wordy ? textsOf(words, row) : {} };
  }

  static supportedLocalesOf(locales: unknown): string[] {
    return supportedLocales(locales, has);
  }

  get format(): (value?: unknown) => string {
    return (this.#format ??= (value) => joinParts(numberParts(toDecimal(value), this.#layout)));
  }

  formatToParts(value?: unknown): Part[] {
    return numberParts(toDecimal(value), this.#layout);
  }

  formatRange(): never {
    throw unsupported("NumberFormat", "formatRange", this.#tag.baseName);
  }

  formatRangeToParts(): never {
    throw unsupported("NumberFormat", "formatRangeToParts", this.#tag.baseName);
  }

  resolvedOptions(): Options {
    const { rounding, symbols: _symbols, words: _words, ...style } = this.#layout;
    return withoutUndefined({ locale: resolvedLocale(this.#tag, { nu: "latn" }), numberingSystem: "latn", ...style, ...rounding });
  }
}
