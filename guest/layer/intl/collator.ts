import { choice, type Options, toOptions, unsupported } from "./options.ts";
import { type Collation, sortKeys, undecidedCharacter, unknownMark } from "./sort-key.ts";
import { chooseLocale, requireSetting, resolvedLocale, supportedLocales, type Tag } from "./tags.ts";
import { memoized } from "./texts.ts";

/** These languages sort in the root order, as English does. */
const has = (tag: Tag): boolean => /^(de|en|fr|id|it|ms|nl|pt)$/.test(tag.language) && !/^fr-CA|posix/.test(tag.baseName);

const longestKeptText = 200;
const mostKeys = 50_000;

/** Gives the comparison for a Collation in JSON. A sort compares each text many times, so its key is kept. */
const comparer = memoized(8, (json) => {
  const sortKey = sortKeys(JSON.parse(json) as Collation);
  const keys = new Map<unknown, string>();
  let metUnknown = false;
  const newKey = (text: string): string => {
    const key = sortKey(text);
    metUnknown ||= key.includes(unknownMark);
    if (keys.size >= mostKeys) keys.clear();
    if (text.length <= longestKeptText) keys.set(text, key);
    return key;
  };
  return (first: unknown, second: unknown): number => {
    const a = keys.get(first) ?? newKey(`${first}`);
    const b = keys.get(second) ?? newKey(`${second}`);
    if (a === b) return 0;
    const character = metUnknown && undecidedCharacter(a, b);
    if (character) throw unsupported("Collator", `the order of "${character}" (U+${character.codePointAt(0)?.toString(16).toUpperCase()})`);
    return a < b ? -1 : 1;
  };
});

export class Collator {
  readonly #options: Options;
  readonly #compare: (a: unknown, b: unknown) => number;

  constructor(locales?: unknown, given?: unknown) {
    const tag = chooseLocale("Collator", locales, has);
    const options = toOptions(given);
    const usage = choice(options, "usage", ["sort", "search"]) ?? "sort";
    if (usage === "search" && tag.language === "de") throw unsupported("Collator", `the usage "search" in "${tag.text}"`);
    requireSetting("Collator", tag, options, "collation", "co", "default");
    const cases = ["upper", "lower", "false"] as const;
    const collation: Collation = {
      sensitivity: choice(options, "sensitivity", ["base", "accent", "case", "variant"]) ?? "variant",
      ignorePunctuation: Boolean(options.ignorePunctuation),
      numeric: options.numeric === undefined ? tag.keywords.kn === "" : Boolean(options.numeric),
      caseFirst: choice(options, "caseFirst", cases) ?? cases.find((word) => word === tag.keywords.kf) ?? "false",
    };
    const locale = resolvedLocale(tag, { kn: collation.numeric ? "" : "false", kf: collation.caseFirst });
    this.#options = { locale, usage, collation: "default", ...collation };
    this.#compare = comparer(JSON.stringify(collation));
  }

  static supportedLocalesOf(locales: unknown): string[] {
    return supportedLocales(locales, has);
  }

  get compare(): (a: unknown, b: unknown) => number {
    return this.#compare;
  }

  resolvedOptions(): Options {
    return { ...this.#options };
  }
}
