// Language tags, and the choice of a locale from those that a caller asks for.

import { type Options, unsupported } from "./options.ts";
import { memoized } from "./texts.ts";

export interface Tag {
  language: string;
  script?: string;
  region?: string;
  /** The tag without its extensions. */
  baseName: string;
  /** The keywords of the "-u-" extension. */
  keywords: Record<string, string>;
  text: string;
}

const syntax =
  /^([a-z]{2,3}|[a-z]{5,8})(?:-([a-z]{4}))?(?:-([a-z]{2}|\d{3}))?((?:-(?:[a-z\d]{5,8}|\d[a-z\d]{3}))*)((?:-[a-wyz\d](?:-[a-z\d]{2,8})+)*)(-x(?:-[a-z\d]{1,8})+)?$/;
const renamedLanguages: Record<string, string> = { in: "id", iw: "he", ji: "yi", jw: "jv", mo: "ro", tl: "fil", eng: "en" };

export const parseTag = memoized(100, (given): Tag => {
  const match = syntax.exec(given.toLowerCase());
  if (!match) throw new RangeError(`"${given}" is not a language tag such as "en-US"`);
  const language = renamedLanguages[match[1]] ?? match[1];
  const script = match[2] && match[2][0].toUpperCase() + match[2].slice(1);
  const region = match[3]?.toUpperCase().replace("UK", "GB");
  const baseName = [language, script, region].filter(Boolean).join("-") + match[4].split("-").sort().join("-");
  const keywords: Record<string, string> = {};
  const extensions = match[5].replace(/-u((?:-[a-z\d]{2,8})+)/, (_, list: string) => {
    const [attributes, ...pairs] = list.split(/-(?=[a-z\d][a-z](?:-|$))/);
    for (const pair of pairs) keywords[pair.slice(0, 2)] ??= pair.slice(3).replace(/^true$/, "");
    return `-u${attributes}${keywordText(keywords)}`;
  });
  return { language, script, region, baseName, keywords, text: baseName + extensions + (match[6] ?? "") };
});

export function keywordText(keywords: Record<string, string>): string {
  return Object.keys(keywords).sort().map((key) => `-${key}${keywords[key] && "-"}${keywords[key]}`).join("");
}

export function requestedTags(locales: unknown): Tag[] {
  if (locales === undefined) return [];
  if (locales === null) throw new TypeError("the locale is null; pass a language tag or undefined");
  const single = typeof locales === "string" || "baseName" in Object(locales);
  return Array.from(single ? [locales] : (locales as ArrayLike<unknown>), (locale) => {
    if (typeof locale !== "string" && Object(locale) !== locale) throw new TypeError(`the locale ${locale} is not a string`);
    return parseTag(String(locale));
  });
}

export function getCanonicalLocales(locales: unknown): string[] {
  return [...new Set(requestedTags(locales).map((tag) => tag.text))];
}

/** The region that a language stands for when a tag has none. */
export const homeRegions: Record<string, string> = { de: "DE", en: "US", es: "ES", fr: "FR", it: "IT", ja: "JP", nl: "NL", pt: "BR", sv: "SE" };

/** Names the row of a table that a tag would use. */
export function rowOf(tag: Tag): string {
  const name = tag.script === "Latn" && tag.language !== "ja" ? tag.baseName.replace("-Latn", "") : tag.baseName;
  return name === tag.language ? `${name}-${homeRegions[name]}` : name;
}

/** Tells whether a tag names no language, as "default" and "und" do. Node passes over those too. */
function isPlaceholder(tag: Tag): boolean {
  return tag.language === "und" || tag.language.length > 3;
}

export function firstTag(locales: unknown): Tag {
  return requestedTags(locales).find((tag) => !isPlaceholder(tag)) ?? parseTag("en-US");
}

/** Gives the first locale asked for. A later one is no fallback: Node has the first, and would use it. */
export function chooseLocale(service: string, locales: unknown, has: (tag: Tag) => boolean): Tag {
  const tag = firstTag(locales);
  if (!has(tag)) throw unsupported(service, `the locale "${tag.text}"`, tag.baseName);
  return tag;
}

export function supportedLocales(locales: unknown, has: (tag: Tag) => boolean): string[] {
  return getCanonicalLocales(locales).filter((text) => has(parseTag(text)));
}

/** Refuses any value but one for a setting that both an option and a keyword of the tag can give. */
export function requireSetting(service: string, tag: Tag, options: Options, name: string, key: string, only: string): void {
  const value = String(options[name] ?? tag.keywords[key] ?? only).toLowerCase();
  if (value !== only) throw unsupported(service, `the ${name} "${value}"`, tag.baseName);
}

/** The `locale` of resolvedOptions: the tag, with those of its keywords that took effect. */
export function resolvedLocale(tag: Tag, settings: Record<string, string | undefined>): string {
  const kept = keywordText(Object.fromEntries(Object.entries(tag.keywords).filter(([key, value]) => settings[key] === value)));
  return tag.baseName + (kept && `-u${kept}`);
}
