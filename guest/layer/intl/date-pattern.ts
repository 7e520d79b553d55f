// Finds the pattern for a set of options. A pattern is text with fields in braces: a letter, and then the least
// number of digits, or the list of names to use if that is not the one asked for. N is a month's name, and M its number.

import { patterns } from "./data/dates.ts";
import { choice, integer, type Options } from "./options.ts";
import { memoized, type Texts } from "./texts.ts";

export const widths = ["narrow", "short", "long"];
const digits = ["numeric", "2-digit"];
const styles = ["full", "long", "medium", "short"];
const zoneNames = ["short", "long", "shortOffset", "longOffset", "shortGeneric", "longGeneric"];

// Each table has a pattern for every combination of these, in this order.
const dateChoices = { weekday: widths, era: widths, year: digits, month: [...digits, ...widths], day: digits };
const clockChoices = { hour: digits, minute: digits, second: digits };
const timeChoices = { ...clockChoices, fraction: ["any"], timeZoneName: zoneNames.slice(0, 4) };
const styleChoices = { dateStyle: styles, timeStyle: styles };

/** The options that say what to show. */
export type Fields = Record<string, string | undefined>;

export interface Token {
  /** Such as "month" or "literal". */
  type: string;
  /** A literal's text. */
  text?: string;
  /** The least number of digits of a numeric field. */
  digits?: number;
  /** Which list of names a named field uses. */
  list?: number;
}

const types: Record<string, string> = {
  E: "weekday", G: "era", y: "year", M: "month", N: "month", d: "day",
  h: "hour", m: "minute", s: "second", S: "fractionalSecond", a: "dayPeriod", z: "timeZoneName",
};

export function readFields(options: Options): Fields {
  const fields: Fields = { fractionalSecondDigits: integer(options, "fractionalSecondDigits", 1, 3)?.toString() };
  const choices = { ...dateChoices, ...clockChoices, ...styleChoices, dayPeriod: widths, timeZoneName: zoneNames };
  for (const [name, allowed] of Object.entries(choices)) fields[name] = choice(options, name, allowed);
  const single = Object.keys(fields).find((name) => fields[name] && !(name in styleChoices));
  if (single && (fields.dateStyle || fields.timeStyle)) throw new TypeError(`${single} cannot be used with dateStyle or timeStyle`);
  return fields;
}

export const showsDate = (fields: Options): boolean => [fields.weekday, fields.year, fields.month, fields.day, fields.dateStyle].some(Boolean);
export const showsTime = (fields: Options): boolean =>
  [fields.hour, fields.minute, fields.second, fields.fractionalSecondDigits, fields.dayPeriod, fields.timeStyle].some(Boolean);

let allPatterns: string[] | undefined;

const expand = memoized(20, (table) => table.replace(/(..)\((\d+)\)/g, (_, pair: string, count: string) => pair.repeat(Number(count))));

/** A table has two digits of base 64 for each pattern, and a count in brackets for one that repeats. */
function lookUp(table: string, index: number): string {
  const digit = (place: number): number => expand(table).charCodeAt(index * 2 + place) - 48;
  return (allPatterns ??= patterns.split("|"))[digit(0) * 64 + digit(1)];
}

function indexOf(choices: Record<string, string[]>, fields: Fields): number {
  return Object.entries(choices).reduce((index, [name, allowed]) => index * (allowed.length + 1) + allowed.indexOf(fields[name] ?? "") + 1, 0);
}

function findPattern(texts: Texts, fields: Fields, cycle: string): string {
  if (fields.dateStyle || fields.timeStyle) return lookUp(texts[`style.${cycle}`], indexOf(styleChoices, fields));
  const timeIndex = indexOf(timeChoices, { ...fields, fraction: fields.fractionalSecondDigits && "any" });
  const hasDay = fields.year || fields.month || fields.day;
  if (!hasDay && !fields.era && (fields.hour || !fields.weekday)) return lookUp(texts[fields.weekday ? `${fields.weekday}WeekdayTime.${cycle}` : `time.${cycle}`], timeIndex);
  const date = showsDate(fields) ? lookUp(texts.date, indexOf(dateChoices, fields)) : "{G}";
  if (timeIndex === 0) return date;
  const length = fields.month === "long" ? (fields.weekday ? "full" : "long") : fields.month === "short" ? "medium" : "short";
  const time = showsTime(fields) ? lookUp(texts[`time.${cycle}`], timeIndex) : "{z0}";
  return texts[`join.${length}`].replace("{date}", date).replace("{time}", time);
}

const splitPattern = memoized(200, (pattern) => pattern.split(/[{}]/));

export function tokensFor(texts: Texts, fields: Fields, cycle: string): Token[] {
  return splitPattern(findPattern(texts, fields, cycle)).flatMap((piece, index): Token[] => {
    if (index % 2 === 0) return piece ? [{ type: "literal", text: piece }] : [];
    const type = types[piece[0]];
    if (!"EGNaz".includes(piece[0])) return [{ type, digits: Number(piece[1]) }];
    return [{ type, list: piece.length > 1 ? Number(piece.slice(1)) : widths.indexOf(fields[type] ?? "") }];
  });
}
