// What there is of calendars other than the Gregorian: as much as the Temporal polyfills need in order to load.

import type { Fields } from "./date-pattern.ts";
import type { Part } from "./options.ts";

const day = 86_400_000;

export function hasCalendar(calendar: string, fields: Fields, locale: string): boolean {
  if (calendar !== "indian") return calendar === "gregory" || calendar === "iso8601";
  const asked = Object.entries(fields).filter(([, value]) => value);
  return locale === "en-US" && asked.join() === "year,numeric,month,numeric,day,numeric";
}

/** Writes a local time as a date of India's national calendar, whose year starts on the 81st day of the Gregorian. */
export function indianDate(local: number): Part[] {
  const startOf = (year: number): number => new Date(0).setUTCFullYear(year, 0, 81);
  let year = new Date(local).getUTCFullYear();
  if (local < startOf(year)) year--;
  const isLeap = new Date(startOf(year)).getUTCDate() === 21;
  let [month, days] = [1, Math.floor((local - startOf(year)) / day)];
  for (let length = isLeap ? 31 : 30; days >= length; length = ++month <= 6 ? 31 : 30) days -= length;
  const parts = [["month", month], ["literal", "/"], ["day", days + 1], ["literal", "/"], ["year", year - 78], ["literal", " "], ["era", "Śaka"]] as const;
  return parts.map(([type, value]) => ({ type, value: String(value) }));
}
