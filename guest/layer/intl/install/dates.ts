import { showsDate, showsTime } from "../date-pattern.ts";
import { DateTimeFormat } from "../date-time-format.ts";
import { type Options, toOptions } from "../options.ts";
import { boundMethod, define, provide } from "./namespace.ts";

provide("DateTimeFormat", DateTimeFormat);

const formatter = boundMethod<string>("DateTimeFormat", "format");
const day = { year: "numeric", month: "numeric", day: "numeric" };
const clock = { hour: "numeric", minute: "numeric", second: "numeric" };

/** Formats a date, adding the fields that defaults gives for the caller's options. */
function format(date: Date, locales: unknown, given: unknown, defaults: (options: Options) => Options | undefined): string {
  const time = Date.prototype.getTime.call(date);
  if (Number.isNaN(time)) return "Invalid Date";
  const [source, options] = [toOptions(given), {} as Options];
  for (const name in source) options[name] = source[name]; // inherited ones too
  return formatter(locales, Object.assign(options, defaults(options)))(time);
}

define(Date.prototype, {
  toLocaleString(this: Date, locales?: unknown, given?: unknown): string {
    return format(this, locales, given, (options) => (showsDate(options) || showsTime(options) ? undefined : { ...day, ...clock }));
  },
  toLocaleDateString(this: Date, locales?: unknown, given?: unknown): string {
    return format(this, locales, given, (options) => {
      if (options.timeStyle) throw new TypeError("toLocaleDateString takes no timeStyle; use toLocaleString");
      return showsDate(options) ? undefined : day;
    });
  },
  toLocaleTimeString(this: Date, locales?: unknown, given?: unknown): string {
    return format(this, locales, given, (options) => {
      if (options.dateStyle) throw new TypeError("toLocaleTimeString takes no dateStyle; use toLocaleString");
      return showsTime(options) ? undefined : clock;
    });
  },
});
