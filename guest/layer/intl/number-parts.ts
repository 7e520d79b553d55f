// Lays out a number. In a template, "#" is the number, "¤" the currency, and "-", "+" and "%" are the locale's signs.

import type { Part } from "./options.ts";
import { type Decimal, isSingular, round, type Rounded, type Rounding } from "./rounding.ts";
import type { Texts } from "./texts.ts";

/** A NumberFormat's options, as resolvedOptions names them. */
export interface NumberStyle {
  style: "decimal" | "percent" | "currency" | "unit";
  currency?: string;
  currencyDisplay?: "code" | "symbol" | "narrowSymbol" | "name";
  currencySign?: "standard" | "accounting";
  unit?: string;
  unitDisplay?: "short" | "narrow" | "long";
  useGrouping: "always" | "auto" | "min2" | false;
  notation: "standard" | "scientific" | "engineering" | "compact";
  compactDisplay?: "short" | "long";
  signDisplay: "auto" | "never" | "always" | "exceptZero" | "negative";
}

export interface NumberLayout extends NumberStyle {
  rounding: Rounding;
  symbols: Texts;
  /** Empty unless the style needs words. */
  words: Texts;
}

/** A number after its notation has taken out a power of ten. */
interface Scaled {
  rounded: Rounded;
  exponent: number;
  /** Such as "K". */
  suffix: string;
}

const largestCompactPower = 15;

function scale(number: Decimal, layout: NumberLayout): Scaled {
  const at = (power: number): Scaled => {
    let [exponent, suffix] = [0, ""];
    if (layout.notation === "scientific") exponent = power;
    else if (layout.notation === "engineering") exponent = Math.floor(power / 3) * 3;
    else if (layout.notation === "compact" && power >= 3) {
      const kind = layout.currency && layout.currencyDisplay !== "name" ? "currency" : layout.compactDisplay;
      const entry = layout.words[`${kind}.${Math.min(power, largestCompactPower)}`].split(";");
      [exponent, suffix] = [Number(entry[0]), entry[1]];
    }
    return { rounded: round({ ...number, point: number.point - exponent }, layout.rounding), exponent, suffix };
  };
  const scaled = at(number.point - 1);
  // 999,999 rounds up to "1M", not to "1000K".
  const carried = scaled.rounded.digits && scaled.rounded.point + scaled.exponent > number.point;
  return carried && layout.notation !== "standard" ? at(number.point) : scaled;
}

/** Splits words from the space before them. */
function wordParts(type: string, text: string): Part[] {
  const value = text.trimStart();
  return [{ type: "literal", value: text.slice(0, text.length - value.length) }, { type, value }].filter((part) => part.value);
}

function isAccounting({ currencySign, currencyDisplay, signDisplay }: NumberStyle): boolean {
  return currencySign === "accounting" && currencyDisplay !== "name" && signDisplay !== "never";
}

function digitParts({ rounded: { whole, fraction }, exponent, suffix }: Scaled, layout: NumberLayout): Part[] {
  const { symbols, useGrouping, currency } = layout;
  const symbol = (type: string): Part => ({ type, value: symbols[`${currency}.${type}`] || symbols[type] });
  const parts: Part[] = [];
  const laterSize = Number(isAccounting(layout) ? symbols.laterAccountingGroups : symbols.laterGroups);
  let end = whole.length;
  if (useGrouping && end >= { always: 4, min2: 5, auto: Number(symbols.leastGrouped) }[useGrouping]) {
    for (let size = 3; end > size; end -= size, size = laterSize) {
      parts.push({ type: "integer", value: whole.slice(end - size, end) }, symbol("group"));
    }
  }
  parts.push({ type: "integer", value: whole.slice(0, end) });
  parts.reverse();
  if (fraction) parts.push(symbol("decimal"), { type: "fraction", value: fraction });
  if (layout.notation === "scientific" || layout.notation === "engineering") {
    parts.push(symbol("exponentSeparator"));
    if (exponent < 0) parts.push({ type: "exponentMinusSign", value: symbols.minusSign });
    parts.push({ type: "exponentInteger", value: String(Math.abs(exponent)) });
  }
  return suffix ? [...parts, ...wordParts("compact", suffix)] : parts;
}

function signOf(display: NumberStyle["signDisplay"], negative: boolean, zero: boolean): string {
  if (display === "never" || (zero && (display === "exceptZero" || display === "negative"))) return "";
  if (negative) return "-";
  return display === "always" || display === "exceptZero" ? "+" : "";
}

function currencySymbol({ currency = "", currencyDisplay, symbols }: NumberLayout): string {
  if (currencyDisplay === "code") return currency;
  return symbols[currencyDisplay === "symbol" ? currency : `${currency}.narrow`] || currency;
}

/** Picks from "one", "one;other", or "one;" where the plural adds an "s". */
function inflect(forms: string, singular: boolean): string {
  const [one, other = one] = forms.split(";");
  return singular ? one : other || `${one}s`;
}

function unitName({ unit = "", unitDisplay, words }: NumberLayout, singular: boolean): string {
  const known = words[`${unit}.${unitDisplay}`];
  if (known) return inflect(known, singular);
  const [top, bottom] = unit.split("-per-");
  return inflect(words[`${top}.${unitDisplay}`], singular) + words[`per-${bottom}.${unitDisplay}`];
}

export function numberParts(number: Decimal | number, layout: NumberLayout): Part[] {
  const { style, symbols, currency } = layout;
  let digits: Part[];
  let sign: string;
  let singular = false;
  if (typeof number === "number") {
    digits = [Number.isNaN(number) ? { type: "nan", value: "NaN" } : { type: "infinity", value: "∞" }];
    sign = signOf(layout.signDisplay, number < 0, Number.isNaN(number));
  } else {
    const scaled = scale(style === "percent" && number.digits ? { ...number, point: number.point + 2 } : number, layout);
    digits = digitParts(scaled, layout);
    sign = signOf(layout.signDisplay, number.negative, !scaled.rounded.digits);
    singular = scaled.exponent === 0 && isSingular(scaled.rounded);
  }

  const symbol = currencySymbol(layout);
  let template = symbols[`${style === "percent" ? style : "decimal"}:${sign}`];
  if (currency && layout.currencyDisplay !== "name") {
    const abbreviated = digits.some((part) => part.type === "compact");
    const kind = isAccounting(layout) && !abbreviated ? "accounting" : "standard";
    template = symbols[`${kind}:${sign}`];
    // A symbol that ends in a letter is kept apart from the digits.
    if (typeof number !== "number" && !/\p{S}$/u.test(symbol)) template = symbols[`${kind}Code:${sign}`];
  }
  const percentType = layout.notation === "compact" ? "unit" : "percentSign";
  const parts: Part[] = [];
  for (const mark of template) {
    if (mark === "#") parts.push(...digits);
    else if (mark === "¤") parts.push({ type: "currency", value: symbol });
    else if (mark === "-") parts.push({ type: "minusSign", value: symbols.minusSign });
    else parts.push({ type: mark === "+" ? "plusSign" : mark === "%" ? percentType : "literal", value: mark });
  }
  if (layout.currencyDisplay === "name") parts.push(...wordParts("currency", inflect(layout.words[String(currency)] || ` ${currency}`, singular)));
  if (style === "unit") parts.push(...wordParts("unit", unitName(layout, singular)));
  return parts;
}
