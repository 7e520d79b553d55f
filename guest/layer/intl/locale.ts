import { toOptions, unsupported } from "./options.ts";
import { homeRegions, keywordText, parseTag, type Tag } from "./tags.ts";

const keywordOptions = { calendar: "ca", caseFirst: "kf", collation: "co", hourCycle: "hc", numberingSystem: "nu", numeric: "kn" };

export class Locale {
  readonly #tag: Tag;

  constructor(text: unknown, given?: unknown) {
    if (typeof text !== "string" && Object(text) !== text) throw new TypeError("Intl.Locale needs a language tag");
    const tag = parseTag(String(text));
    const options = toOptions(given);
    const keywords = { ...tag.keywords };
    for (const [name, key] of Object.entries(keywordOptions)) {
      if (options[name] !== undefined) keywords[key] = String(name === "numeric" ? Boolean(options[name]) : options[name]);
    }
    const subtags = (from: Partial<Tag>): string => [from.language ?? tag.language, from.script ?? tag.script, from.region ?? tag.region].filter(Boolean).join("-");
    const [, rest, privateUse = ""] = /^(.*?)(-x-.*)?$/.exec(tag.text.slice(subtags({}).length)) as string[];
    const extension = keywordText(keywords);
    this.#tag = parseTag(subtags(options) + rest.replace(/-u(-[a-z\d]{2,8})+/, "") + (extension && `-u${extension}`) + privateUse);
  }

  get baseName(): string { return this.#tag.baseName; }
  get language(): string { return this.#tag.language; }
  get script(): string | undefined { return this.#tag.script; }
  get region(): string | undefined { return this.#tag.region; }
  get calendar(): string | undefined { return this.#tag.keywords.ca; }
  get caseFirst(): string | undefined { return this.#tag.keywords.kf; }
  get collation(): string | undefined { return this.#tag.keywords.co; }
  get hourCycle(): string | undefined { return this.#tag.keywords.hc; }
  get numberingSystem(): string | undefined { return this.#tag.keywords.nu; }
  get numeric(): boolean { return this.#tag.keywords.kn === ""; }

  maximize(): Locale {
    const { language, script, region = homeRegions[language] } = this.#tag;
    const usualScript = language === "ja" ? "Jpan" : "Latn";
    if (!homeRegions[language] || (script && script !== usualScript && !this.region)) throw unsupported("Locale", `the likely subtags of "${this}"`);
    return new Locale(this, { script: script ?? usualScript, region });
  }

  minimize(): Locale {
    const { language, script, region, text } = this.maximize().#tag;
    const usual = new Locale(language).maximize();
    const subtags = [language, script !== usual.script && script, region !== usual.region && region].filter(Boolean);
    return new Locale(text.replace(`${language}-${script}-${region}`, subtags.join("-")));
  }

  getWeekInfo(): { firstDay: number; weekend: number[]; minimalDays: number } {
    const region = this.region ?? homeRegions[this.language];
    if (!/^(AU|BR|CA|DE|ES|FR|GB|IE|IN|IT|JP|NL|NZ|SE|SG|US|ZA)$/.test(region) || this.#tag.keywords.fw) {
      throw unsupported("Locale", `the week of "${this}"`);
    }
    return {
      firstDay: /BR|CA|IN|JP|SG|US|ZA/.test(region) ? 7 : 1,
      weekend: region === "IN" ? [7] : [6, 7],
      minimalDays: /DE|ES|FR|GB|IE|IT|NL|SE/.test(region) ? 4 : 1,
    };
  }

  toString(): string {
    return this.#tag.text;
  }
}
