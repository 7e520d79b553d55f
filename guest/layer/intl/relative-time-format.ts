import { relativeTimes } from "./data/phrases.ts";
import { NumberFormat } from "./number-format.ts";
import { choice, joinParts, type Options, type Part, toOptions } from "./options.ts";
import { chooseLocale, requireSetting, resolvedLocale, rowOf, supportedLocales, type Tag } from "./tags.ts";
import { textsOf } from "./texts.ts";

const has = (tag: Tag): boolean => rowOf(tag) in relativeTimes;

export class RelativeTimeFormat {
  readonly #tag: Tag;
  readonly #style: string;
  readonly #numeric: string;
  readonly #numbers: NumberFormat;

  constructor(locales?: unknown, given?: unknown) {
    this.#tag = chooseLocale("RelativeTimeFormat", locales, has);
    const options = toOptions(given);
    requireSetting("RelativeTimeFormat", this.#tag, options, "numberingSystem", "nu", "latn");
    this.#style = choice(options, "style", ["long", "short", "narrow"]) ?? "long";
    this.#numeric = choice(options, "numeric", ["always", "auto"]) ?? "always";
    this.#numbers = new NumberFormat(this.#tag.baseName);
  }

  static supportedLocalesOf(locales: unknown): string[] {
    return supportedLocales(locales, has);
  }

  format(value: unknown, unit: unknown): string {
    return joinParts(this.formatToParts(value, unit));
  }

  formatToParts(value: unknown, givenUnit: unknown): (Part & { unit?: string })[] {
    const number = Number(value);
    if (!Number.isFinite(number)) throw new RangeError(`a relative time cannot be ${number}`);
    const unit = String(givenUnit).replace(/s$/, "");
    const forms = textsOf(relativeTimes, rowOf(this.#tag))[`${unit}.${this.#style}`]?.split(";");
    if (!forms) throw new RangeError(`"${givenUnit}" is not a unit of time such as "day"`);
    const [manyAgo, oneAgo, inOne, inMany, ...words] = forms;
    // ICU takes a number within half a hundredth of a whole one for that whole one.
    const word = this.#numeric === "auto" && words[(Math.sign(number) * Math.round(Math.abs(number) * 100)) / 100 + 1];
    if (word) return [{ type: "literal", value: word }];
    const digits = this.#numbers.formatToParts(Math.abs(number)).map((part) => ({ ...part, unit }));
    const [one, many] = number < 0 || Object.is(number, -0) ? [oneAgo, manyAgo] : [inOne, inMany];
    const [before, after] = (joinParts(digits) === "1" ? one : many).split("#");
    return [{ type: "literal", value: before }, ...digits, { type: "literal", value: after }].filter((part) => part.value);
  }

  resolvedOptions(): Options {
    return { locale: resolvedLocale(this.#tag, { nu: "latn" }), style: this.#style, numeric: this.#numeric, numberingSystem: "latn" };
  }
}
