// Reading the options of a constructor, and refusing what this Intl cannot do.

import { refused } from "../../web/refusal.ts";

export type Options = Record<string, unknown>;

export interface Part {
  type: string;
  value: string;
}

export function joinParts(parts: Part[]): string {
  let text = "";
  for (const part of parts) text += part.value;
  return text;
}

export function toOptions(options: unknown): Options {
  if (options === null) throw new TypeError("the options are null; pass an object or undefined");
  return Object(options) as Options;
}

/** Reads an option that is one of a few words. */
export function choice<Word extends string>(options: Options, name: string, allowed: readonly Word[]): Word | undefined {
  if (options[name] === undefined) return undefined;
  const word = String(options[name]) as Word;
  if (!allowed.includes(word)) throw new RangeError(`${name} is "${word}"; use one of ${allowed.join(", ")}`);
  return word;
}

export function integer(options: Options, name: string, least: number, most: number): number | undefined {
  if (options[name] === undefined) return undefined;
  const number = Number(options[name]);
  if (!(number >= least && number <= most)) throw new RangeError(`${name} is ${number}; use ${least} to ${most}`);
  return Math.floor(number);
}

export function withoutUndefined(options: Options): Options {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}

/** The FormatJS packages that replace a constructor, in the order to import them. */
const replacements: Record<string, string[]> = {
  DateTimeFormat: ["pluralrules", "numberformat", "datetimeformat"],
  DisplayNames: ["displaynames"],
  DurationFormat: ["pluralrules", "numberformat", "listformat", "durationformat"],
  ListFormat: ["listformat"],
  Locale: [],
  NumberFormat: ["pluralrules", "numberformat"],
  PluralRules: ["pluralrules"],
  RelativeTimeFormat: ["pluralrules", "numberformat", "relativetimeformat"],
  Segmenter: ["segmenter"],
};
const withoutLocaleData = ["locale", "durationformat", "segmenter"];

/** Makes the error for a valid request that the sandbox cannot serve. */
export function refusal(service: string, what: string, advice: string): Error {
  return refused(`the sandbox's Intl.${service} does not have ${what}. ${advice}`);
}

/** Makes the refusal that names the imports of FormatJS, where that has the constructor. */
export function unsupported(service: string, what: string, locale = "en"): Error {
  if (!replacements[service]) return refusal(service, what, "Compare with < and >, or use a library that carries the data.");
  const language = locale.split("-")[0];
  const imports = ["locale", ...replacements[service]].flatMap((name) => [
    `${name}/polyfill-force.js`,
    ...(withoutLocaleData.includes(name) ? [] : [`${name}/locale-data/${language}.js`]),
    ...(name === "datetimeformat" ? [`${name}/add-all-tz.js`] : []),
  ]);
  const regional = locale === language ? "" : ` Where locale-data has a file for "${locale}", import that instead of ${language}.js.`;
  return refusal(service, what, `FormatJS provides it: ${imports.map((path) => `import "@formatjs/intl-${path}";`).join(" ")}${regional}`);
}
