import { refused } from "../../../web/refusal.ts";
import { requestedTags } from "../tags.ts";
import { define } from "./namespace.ts";

/** Tells whether a locale has Turkish's two kinds of "i". It refuses the other languages that have rules of their own. */
function isTurkic(method: string, locales: unknown, lacking: string[]): boolean {
  const [tag] = requestedTags(locales);
  if (lacking.includes(tag?.language)) throw refused(`the sandbox's ${method} does not have the rules of the locale "${tag.text}"`);
  return tag?.language === "tr" || tag?.language === "az";
}

define(String.prototype, {
  toLocaleLowerCase(this: string, locales?: unknown): string {
    const text = String.prototype.concat.call(this);
    return (isTurkic("toLocaleLowerCase", locales, ["lt"]) ? text.replace(/İ|I\u0307/g, "i").replace(/I/g, "ı") : text).toLowerCase();
  },
  toLocaleUpperCase(this: string, locales?: unknown): string {
    const text = String.prototype.concat.call(this);
    return (isTurkic("toLocaleUpperCase", locales, ["el", "hy", "lt"]) ? text.replace(/i/g, "İ") : text).toUpperCase();
  },
});
