import { lists } from "./data/phrases.ts";
import { choice, joinParts, type Options, type Part, toOptions } from "./options.ts";
import { chooseLocale, rowOf, supportedLocales, type Tag } from "./tags.ts";
import { textsOf } from "./texts.ts";

const has = (tag: Tag): boolean => rowOf(tag) in lists;

export class ListFormat {
  readonly #options: Options;
  readonly #separators: string[];

  constructor(locales?: unknown, given?: unknown) {
    const tag = chooseLocale("ListFormat", locales, has);
    const options = toOptions(given);
    const type = choice(options, "type", ["conjunction", "disjunction", "unit"]) ?? "conjunction";
    const style = choice(options, "style", ["long", "short", "narrow"]) ?? "long";
    this.#options = { locale: tag.baseName, type, style };
    this.#separators = textsOf(lists, rowOf(tag))[`${type}.${style}`].split(";");
  }

  static supportedLocalesOf(locales: unknown): string[] {
    return supportedLocales(locales, has);
  }

  format(list?: Iterable<unknown>): string {
    return joinParts(this.formatToParts(list));
  }

  formatToParts(list: Iterable<unknown> = []): Part[] {
    const [pair, middle, last] = this.#separators;
    return [...list].flatMap((value, index, { length }) => {
      if (typeof value !== "string") throw new TypeError(`item ${index} of the list is not a string`);
      const element = { type: "element", value };
      if (index === 0) return [element];
      return [{ type: "literal", value: length === 2 ? pair : index === length - 1 ? last : middle }, element];
    });
  }

  resolvedOptions(): Options {
    return { ...this.#options };
  }
}
