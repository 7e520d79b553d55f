// The pattern that ICU picks for each set of options. ../date-pattern.ts describes the notation, and reads the tables in this order.

const widths = ["narrow", "short", "long"];
const digits = [undefined, "numeric", "2-digit"];
const styles = [undefined, "full", "long", "medium", "short"];
const cycles = ["h11", "h12", "h23", "h24"];
const letters = { weekday: "E", era: "G", year: "y", month: "M", day: "d", hour: "h", minute: "m", second: "s", fractionalSecond: "S", dayPeriod: "a", timeZoneName: "z" };

const sample = Date.UTC(2003, 3, 5, 6, 7, 8, 9);
const probes = {
  month: Array.from({ length: 12 }, (_, month) => Date.UTC(2003, month, 5)),
  weekday: Array.from({ length: 7 }, (_, day) => Date.UTC(2003, 5, 1 + day)),
  era: [Date.UTC(-5, 0), sample],
  dayPeriod: [sample, sample + 12 * 3600_000],
};

/** Every pattern, with its number. */
export const patterns = new Map();

const formatter = (locale, options) => new Intl.DateTimeFormat(locale, { ...options, timeZone: "UTC" });
const spaced = (text) => text.replaceAll("\u202f", " ");
const namesIn = (format, type) => probes[type].map((time) => spaced(format.formatToParts(time).find((part) => part.type === type)?.value ?? format.format(time))).join(";");

function combinations(choices) {
  return Object.entries(choices).reduce((all, [name, values]) => all.flatMap((options) => values.map((value) => ({ ...options, [name]: value }))), [{}]);
}

export function dateTexts(locale) {
  const lists = {};
  for (const type of ["month", "weekday", "era"]) {
    lists[type] = widths.map((width) => namesIn(formatter(locale, { year: "numeric", month: "long", day: "numeric", [type]: width }), type));
  }
  lists.dayPeriod = [];

  function field(format, options, { type, value }) {
    if (type === "literal") return spaced(value);
    if (type === "timeZoneName") return `{z${options.timeZoneName || value === "UTC" ? 0 : 1}}`;
    if (type === "year") return `{y${value.length === 2 ? 2 : 1}}`;
    if (/^\d+$/.test(value)) return `{${letters[type]}${type === "fractionalSecond" ? 1 : value.length}}`;
    const names = namesIn(format, type);
    if (!lists[type].includes(names)) lists[type].push(names);
    const asked = widths.indexOf(options[type]);
    return `{${type === "month" ? "N" : letters[type]}${lists[type][asked] === names ? "" : lists[type].indexOf(names)}}`;
  }
  function pattern(options) {
    const format = formatter(locale, options);
    return format.formatToParts(sample).map((part) => field(format, options, part)).join("");
  }
  function numbered(text) {
    if (!patterns.has(text)) patterns.set(text, patterns.size);
    const number = patterns.get(text);
    return String.fromCharCode(48 + (number >> 6), 48 + (number & 63));
  }
  const tabulate = (choices, patternOf = pattern) => combinations(choices).map((options) => numbered(patternOf(options))).join("").replace(/(..)\1+/g, (run, pair) => `${pair}(${run.length / 2})`);

  const time = { hour: digits, minute: digits, second: digits, fractionalSecondDigits: [undefined, 3], timeZoneName: [undefined, "short", "long", "shortOffset", "longOffset"] };
  function timePattern(options) {
    const { weekday, hour, minute, second, fractionalSecondDigits, timeZoneName } = options;
    const refused = (timeZoneName && !locale.startsWith("en")) || (hour && second && !minute) || (fractionalSecondDigits && !second && (hour || minute));
    return refused || (weekday && !hour) ? "" : pattern(options);
  }
  const texts = {
    cycle: formatter(locale, { hour: "numeric" }).resolvedOptions().hourCycle,
    date: tabulate({ weekday: [undefined, ...widths], era: [undefined, ...widths], year: digits, month: [...digits, ...widths], day: digits }),
  };
  for (const hourCycle of cycles) {
    texts[`style.${hourCycle}`] = tabulate({ dateStyle: styles, timeStyle: styles, hourCycle: [hourCycle] });
    texts[`time.${hourCycle}`] = tabulate({ ...time, hourCycle: [hourCycle] }, timePattern);
    for (const weekday of widths) texts[`${weekday}WeekdayTime.${hourCycle}`] = tabulate({ ...time, hourCycle: [hourCycle], weekday: [weekday] }, timePattern);
  }
  const clock = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
  for (const [name, options] of Object.entries({ full: { weekday: "long", month: "long" }, long: { month: "long" }, medium: { month: "short" }, short: { month: "numeric" } })) {
    const date = { year: "numeric", day: "numeric", ...options };
    texts[`join.${name}`] = pattern({ ...date, ...clock }).replace(pattern(date), "{date}").replace(pattern(clock), "{time}");
  }
  for (const [type, all] of Object.entries(lists)) all.forEach((names, index) => (texts[`${type}.${index}`] = names));
  return texts;
}
