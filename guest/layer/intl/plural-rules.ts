import { choice, type Options, toOptions, unsupported } from "./options.ts";
import { isSingular, readRounding, round, type Rounding, toDecimal } from "./rounding.ts";
import { chooseLocale, supportedLocales, type Tag } from "./tags.ts";

const has = (tag: Tag): boolean => tag.language === "en";

export class PluralRules {
  readonly #type: "cardinal" | "ordinal";
  readonly #rounding: Rounding;

  constructor(locales?: unknown, given?: unknown) {
    chooseLocale("PluralRules", locales, has);
    const options = toOptions(given);
    if ((options.notation ?? "standard") !== "standard") throw unsupported("PluralRules", `the notation "${options.notation}"`);
    this.#type = choice(options, "type", ["cardinal", "ordinal"]) ?? "cardinal";
    this.#rounding = readRounding(options, 0, 3, false);
  }

  static supportedLocalesOf(locales: unknown): string[] {
    return supportedLocales(locales, has);
  }

  select(value: unknown): string {
    const number = toDecimal(Number(value));
    if (typeof number === "number") return "other";
    const rounded = round(number, this.#rounding);
    if (this.#type === "cardinal") return isSingular(rounded) ? "one" : "other";
    if (/[1-9]/.test(rounded.fraction) || rounded.whole.at(-2) === "1") return "other";
    return ["other", "one", "two", "few"][Number(rounded.whole.at(-1))] ?? "other";
  }

  selectRange(start: unknown, end: unknown): string {
    if (start === undefined || end === undefined) throw new TypeError("selectRange needs a start and an end");
    if (Number.isNaN(Number(start)) || Number.isNaN(Number(end))) throw new RangeError("a range cannot start or end at NaN");
    return "other";
  }

  resolvedOptions(): Options {
    const pluralCategories = this.#type === "cardinal" ? ["one", "other"] : ["one", "two", "few", "other"];
    return { locale: "en", type: this.#type, ...this.#rounding, pluralCategories };
  }
}
