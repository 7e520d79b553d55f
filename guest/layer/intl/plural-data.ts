// CLDR's plural rules, from cldr-core, which internal/build/layer/plurals.go shrinks.
// https://unicode.org/reports/tr35/tr35-numbers.html#Language_Plural_Rules

import ordinals from "cldr-core/supplemental/ordinals.json";
import ranges from "cldr-core/supplemental/pluralRanges.json";
import cardinals from "cldr-core/supplemental/plurals.json";
import { memoized } from "./texts.ts";

/** For each locale, a condition for each category, or a category for each "START-end-END". */
type Table = Record<string, Record<string, string> | undefined>;
type Operands = Record<string, number>;

export const tables: Record<"cardinal" | "ordinal" | "range", Table> = {
  cardinal: cardinals.supplemental["plurals-type-cardinal"],
  ordinal: ordinals.supplemental["plurals-type-ordinal"],
  range: ranges.supplemental.plurals,
};

/** Rules read the last digits, which a double would lose from a long number. */
function valueOf(digits: string): number {
  const value = Number(digits);
  return value < 1e15 ? value : 1e15 + Number(digits.slice(-15));
}

export function operandsOf(whole: string, fraction: string): Operands {
  const [i, f, t] = [whole, fraction, fraction.replace(/0+$/, "")].map(valueOf);
  // No rule's list holds a fraction, so any will do.
  return { n: t ? i + 0.5 : i, i, v: fraction.length, f, t, e: 0 };
}

/** Parses a relation such as "n % 100 != 11..19,21". */
function parseRelation(text: string): (operands: Operands) => boolean {
  const [, name, modulus, operator, list] = /^(\w)(?: % (\d+))? (!?=) (.+)$/.exec(text) as string[];
  const spans = list.split(",").map((span) => span.split("..").map(Number));
  return (operands) => {
    const value = modulus ? operands[name] % Number(modulus) : operands[name];
    return (Number.isInteger(value) && spans.some(([low, high = low]) => low <= value && value <= high)) === (operator === "=");
  };
}

export const parseCondition = memoized(100, (text): ((operands: Operands) => boolean) => {
  const alternatives = text.split(" or ").map((alternative) => alternative.split(" and ").map(parseRelation));
  return (operands) => alternatives.some((relations) => relations.every((holds) => holds(operands)));
});
