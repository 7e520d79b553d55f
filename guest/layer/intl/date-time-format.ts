import { hasCalendar, indianDate } from "./calendars.ts";
import { dates } from "./data/dates.ts";
import { type Fields, readFields, showsDate, showsTime, type Token, tokensFor, widths } from "./date-pattern.ts";
import { choice, joinParts, type Options, type Part, refusal, toOptions, unsupported, withoutUndefined } from "./options.ts";
import { chooseLocale, requireSetting, resolvedLocale, rowOf, supportedLocales, type Tag } from "./tags.ts";
import { type Texts, textsOf } from "./texts.ts";
import { findZone, offsetName, type Zone } from "./zone.ts";

const has = (tag: Tag): boolean => rowOf(tag) in dates;
const cycles = ["h11", "h12", "h23", "h24"];
const calendarCycle = 146_097 * 86_400_000;

function readCycle(options: Options, tag: Tag, usual: string): string {
  const asked = choice(options, "hourCycle", cycles);
  if (options.hour12 !== undefined) return options.hour12 ? (tag.language === "ja" ? "h11" : "h12") : "h23";
  return asked ?? (cycles.includes(tag.keywords.hc) ? tag.keywords.hc : usual);
}

/** Tells whether a time leaves out a field between two others. ICU writes such a time as "3 PM (second: 7)". */
function skipsField(fields: Fields): boolean {
  const { hour, minute, second, fractionalSecondDigits, era } = fields;
  if (fractionalSecondDigits && (hour || minute || era || showsDate(fields))) return !minute || !second;
  return Boolean(hour && second && !minute);
}

/** Names what is asked for and missing, if anything is. */
function missingOption({ dayPeriod, timeZoneName, timeStyle }: Fields, tag: Tag): string | undefined {
  if (dayPeriod) return "the option dayPeriod";
  if (timeZoneName?.endsWith("Generic")) return `the timeZoneName "${timeZoneName}"`;
  const namesZone = timeZoneName || timeStyle === "full" || timeStyle === "long";
  return namesZone && tag.language !== "en" ? `the names of time zones in "${tag.text}"` : undefined;
}

/** The number of each field at a local time. A named field's number is its place in the list of names. */
function clockAt(local: number, cycle: string): Record<string, number> {
  // An offset can push the first and the last day out of Date's range.
  const cyclesOff = Math.trunc(local / calendarCycle);
  const date = new Date(local - cyclesOff * calendarCycle);
  const year = date.getUTCFullYear() + cyclesOff * 400;
  const hours = date.getUTCHours();
  return {
    era: year > 0 ? 1 : 0,
    year: year > 0 ? year : 1 - year,
    month: date.getUTCMonth(),
    day: date.getUTCDate(),
    weekday: date.getUTCDay(),
    dayPeriod: hours < 12 ? 0 : 1,
    hour: cycle === "h23" ? hours : cycle === "h12" ? hours % 12 || 12 : cycle === "h11" ? hours % 12 : hours || 24,
    minute: date.getUTCMinutes(),
    second: date.getUTCSeconds(),
    fractionalSecond: date.getUTCMilliseconds(),
  };
}

export class DateTimeFormat {
  readonly #tag: Tag;
  readonly #texts: Texts;
  readonly #fields: Fields;
  readonly #calendar: string;
  readonly #cycle: string;
  readonly #zone: Zone;
  readonly #tokens: Token[];
  #format?: (date?: unknown) => string;

  constructor(locales?: unknown, given?: unknown) {
    const tag = chooseLocale("DateTimeFormat", locales, has);
    const options = toOptions(given);
    requireSetting("DateTimeFormat", tag, options, "numberingSystem", "nu", "latn");
    const fields = readFields(options);
    if (skipsField(fields)) throw refusal("DateTimeFormat", "a time that skips a field", "Ask for minute and second too.");
    const missing = missingOption(fields, tag);
    if (missing) throw unsupported("DateTimeFormat", missing, tag.baseName);
    if (!showsDate(fields) && !showsTime(fields)) fields.year = fields.month = fields.day = "numeric";
    this.#calendar = String(options.calendar ?? tag.keywords.ca ?? "gregory").toLowerCase();
    if (!hasCalendar(this.#calendar, fields, rowOf(tag))) {
      // FormatJS would answer in the Gregorian calendar.
      throw refusal("DateTimeFormat", `the calendar "${this.#calendar}"`, "Use a library for that calendar.");
    }
    this.#tag = tag;
    this.#texts = textsOf(dates, rowOf(tag));
    this.#fields = fields;
    this.#cycle = readCycle(options, tag, this.#texts.cycle);
    this.#zone = findZone(options.timeZone === undefined ? "UTC" : String(options.timeZone));
    this.#tokens = tokensFor(this.#texts, fields, this.#cycle);
  }

  static supportedLocalesOf(locales: unknown): string[] {
    return supportedLocales(locales, has);
  }

  get format(): (date?: unknown) => string {
    // Its fields are the Gregorian ones, but versions of Node disagree on their layout.
    if (this.#calendar === "iso8601") throw unsupported("DateTimeFormat", 'the calendar "iso8601", except in formatToParts', this.#tag.baseName);
    return (this.#format ??= (date) => joinParts(this.#parts(date)));
  }

  formatToParts(date?: unknown): Part[] {
    return this.#parts(date);
  }

  #parts(date: unknown): Part[] {
    const time = date === undefined ? Date.now() : new Date(Number(date)).getTime();
    if (Number.isNaN(time)) throw new RangeError("Invalid time value");
    const local = time + this.#zone.offsetAt(time);
    if (this.#calendar === "indian") return indianDate(local);
    const clock = clockAt(local, this.#cycle);
    return this.#tokens.map((token) => ({
      type: token.type,
      value: token.text ?? (token.type === "timeZoneName" ? this.#zoneName(time, token) : this.#field(clock[token.type], token)),
    }));
  }

  #field(number: number, { type, digits, list }: Token): string {
    if (digits === undefined) return this.#texts[`${type}.${list}`].split(";")[number];
    if (type === "fractionalSecond") return String(number).padStart(3, "0").slice(0, Number(this.#fields.fractionalSecondDigits));
    if (type === "year" && digits === 2) number %= 100;
    return String(type === "month" ? number + 1 : number).padStart(digits, "0");
  }

  #zoneName(time: number, { list }: Token): string {
    const form = this.#fields.timeZoneName ?? (list === 1 ? "long" : "short");
    const name = form.endsWith("Offset") ? "" : this.#zone.namesAt(time, rowOf(this.#tag))[form === "long" ? 0 : 1];
    return name || offsetName(this.#zone.offsetAt(time), form.startsWith("long"));
  }

  formatRange(): never {
    throw unsupported("DateTimeFormat", "formatRange", this.#tag.baseName);
  }

  formatRangeToParts(): never {
    throw unsupported("DateTimeFormat", "formatRangeToParts", this.#tag.baseName);
  }

  resolvedOptions(): Options {
    const { dateStyle, timeStyle, timeZoneName, fractionalSecondDigits, hour } = this.#fields;
    const hourCycle = hour || timeStyle ? this.#cycle : undefined;
    const resolved: Options = {
      locale: resolvedLocale(this.#tag, { ca: this.#calendar, nu: "latn", hc: this.#cycle }),
      calendar: this.#calendar,
      numberingSystem: "latn",
      timeZone: this.#zone.id,
      hourCycle,
      hour12: hourCycle && hourCycle < "h23",
    };
    for (const name of dateStyle || timeStyle ? [] : ["weekday", "era", "year", "month", "day", "hour", "minute", "second"]) {
      const token = this.#tokens.find(({ type }) => type === name);
      if (token?.digits) resolved[name] = token.digits === 2 ? "2-digit" : "numeric";
      else if (token) resolved[name] = widths[Number(token.list)] ?? this.#fields[name];
    }
    return withoutUndefined({ ...resolved, fractionalSecondDigits: Number(fractionalSecondDigits) || undefined, timeZoneName, dateStyle, timeStyle });
  }
}
