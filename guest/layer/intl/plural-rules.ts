import { choice, type Options, refusal, toOptions, unsupported } from "./options.ts";
import { operandsOf, parseCondition, tables } from "./plural-data.ts";
import { readRounding, round, type Rounding, toDecimal } from "./rounding.ts";
import { requestedTags, supportedLocales, type Tag } from "./tags.ts";

const has = (tag: Tag): boolean => tag.language !== "und" && Object.hasOwn(tables.cardinal, tag.language);

/** Names the rules of the first locale that CLDR has any for. With none it is the default locale's, as in Node. */
function chooseRules(locales: unknown): string {
  for (const tag of requestedTags(locales)) {
    if (tag.language === "sh") return "sr"; // CLDR has no ranges under the old name
    if (has(tag)) return [`${tag.language}-${tag.script ?? tag.region}`, tag.language].find((name) => tables.cardinal[name]) as string;
    // Node may know it as another name of a language, as "deu" is of "de".
    if (tag.language.length === 3 && tag.language !== "und") {
      throw refusal("PluralRules", `the locale "${tag.text}"`, "If its language has a code of two letters, use that.");
    }
  }
  return "en-US";
}

export class PluralRules {
  readonly #locale: string;
  readonly #type: "cardinal" | "ordinal";
  readonly #rounding: Rounding;

  constructor(locales?: unknown, given?: unknown) {
    this.#locale = chooseRules(locales);
    const options = toOptions(given);
    if ((options.notation ?? "standard") !== "standard") throw unsupported("PluralRules", `the notation "${options.notation}"`, this.#locale);
    this.#type = choice(options, "type", ["cardinal", "ordinal"]) ?? "cardinal";
    this.#rounding = readRounding(options, 0, 3, false);
  }

  static supportedLocalesOf(locales: unknown): string[] {
    return supportedLocales(locales, has);
  }

  /** A region without rules of its own has its language's. With none at all, the category is always "other". */
  #row(kind: keyof typeof tables): Record<string, string> {
    return tables[kind][this.#locale] ?? tables[kind][this.#locale.split("-")[0]] ?? { other: "" };
  }

  select(value: unknown): string {
    const number = toDecimal(Number(value));
    if (typeof number === "number") return "other";
    const { whole, fraction } = round(number, this.#rounding);
    const operands = operandsOf(whole, fraction);
    return Object.entries(this.#row(this.#type)).find(([, condition]) => condition && parseCondition(condition)(operands))?.[0] ?? "other";
  }

  selectRange(start: unknown, end: unknown): string {
    if (start === undefined || end === undefined) throw new TypeError("selectRange needs a start and an end");
    if (Number.isNaN(Number(start)) || Number.isNaN(Number(end))) throw new RangeError("a range cannot start or end at NaN");
    return this.#row("range")[`${this.select(start)}-end-${this.select(end)}`] ?? "other";
  }

  resolvedOptions(): Options {
    const pluralCategories = Object.keys(this.#row(this.#type));
    return { locale: this.#locale, type: this.#type, ...this.#rounding, pluralCategories };
  }
}
