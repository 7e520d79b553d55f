// Seeded uses of Intl. Each group gives lines that must be the same with Node's Intl and with the layer's.
import { below, pick, text } from "../../../web/testdata/harness.js";

const english = ["en-US", "en-GB", "en-AU", "en-CA", "en-IE", "en-IN", "en-NZ", "en-SG", "en-ZA", "en", "default"];
const others = ["de-DE", "de", "es-ES", "fr-FR", "it-IT", "ja-JP", "nl-NL", "pt-BR", "sv-SE"];
const widths = ["narrow", "short", "long"];
const digits = ["numeric", "2-digit"];
const styles = ["full", "long", "medium", "short"];
const day = 86_400_000;

/** Gives some of the options, each with one chance in odds. */
const some = (odds, choices) => Object.fromEntries(Object.entries(choices).filter(() => below(odds) === 0).map(([name, values]) => [name, pick(values)]));
const timeBetween = (first, last) => Date.UTC(first, 0) + below((last - first) * 365) * day + below(day);
const sorted = (object) => Object.entries(object).sort(([a], [b]) => (a < b ? -1 : 1));

function line(inputs, action) {
  let answer;
  try {
    answer = action();
  } catch (error) {
    answer = `throws ${error.name}`;
  }
  // Versions of Node differ in where they keep ICU's narrow space before "PM", and in how they write an offset of zero.
  const json = JSON.stringify([inputs, answer], (_, value) => (typeof value === "bigint" ? `${value}n` : value));
  return json.replace(/(?<=[\d"])\u202f(?!\d|","type)/g, " ").replace(/GMT\+0(0:00)?(?![\d:])/g, "GMT").replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function number() {
  const magnitude = Number(`${below(10 ** (1 + below(7)))}e${below(16) - 7}`);
  const special = pick([0, -0, 1, -1, 0.5, 1.5, 2.5, 1.005, 999.9995, 999_999, 99_950, 1e21, 1e-9, NaN, Infinity, -Infinity, 12345678901234567890123n, "0.1234567890123456789012"]);
  return below(5) === 0 ? special : below(4) === 0 ? -magnitude : magnitude;
}

function clock() {
  const names = pick(["", "", "hour", "minute", "second", "hour minute", "hour minute", "minute second", "hour minute second"]).split(" ").filter(Boolean);
  return { ...some(1, Object.fromEntries(names.map((name) => [name, digits]))), ...(names.length === 3 ? some(2, { fractionalSecondDigits: [1, 2, 3] }) : {}) };
}

const digitOptions = () => some(6, { minimumIntegerDigits: [1, 2, 5], minimumFractionDigits: [0, 1, 2, 4], maximumFractionDigits: [0, 1, 2, 20], minimumSignificantDigits: [1, 3], maximumSignificantDigits: [1, 2, 5] });
const places = ["America/New_York", "America/Los_Angeles", "Europe/London", "Europe/Berlin", "Asia/Tokyo", "Asia/Kolkata", "Australia/Sydney", "Australia/Lord_Howe", "UTC"];
const letters = [..."aAbBeEoOsSzZ  -_.,'’!?/@#$+019éÉèêäÄöøØßñçłđæœıİšž", "10", "007", "ss", "e\u0301"];
const scripts = [..."αΑάβωςσаАеёЁийЙяіїאבاأبकखि्กเาあアかがカー中文国日本語한국가😀👍€①ﬁＡ²½\u00ad\u200d\ufe0f"];

/** These have given the same answers in every ICU for years. */
export const stable = {
  dates() {
    const options = { timeZone: pick(places), ...pick([{}, { dateStyle: pick(styles) }, { month: pick(["short", "long"]), day: "numeric", year: "numeric" }, { hour: "2-digit", minute: "2-digit", hourCycle: "h23" }]) };
    const [time, method] = [timeBetween(1975, 2024), pick(["toLocaleString", "toLocaleDateString", "toLocaleTimeString"])];
    return line([method, time, options], () => new Date(time)[method]("en-US", options));
  },
  amounts() {
    const [value, options] = [number(), { ...pick([{}, { style: "percent" }, { style: "currency", currency: pick(["USD", "EUR", "JPY"]) }]), ...digitOptions() }];
    return line([value, options], () => value.toLocaleString("en-US", options));
  },
  plurals() {
    const [value, options] = [pick([below(130), below(30) / 10, -below(3)]), { ...some(2, { type: ["ordinal"] }), ...digitOptions() }];
    const locale = pick(["en", "en-GB", "ar", "cs", "cy", "fr", "ja", "lt", "pl", "pt", "pt-PT", "ru"]);
    return line([locale, value, options], () => new Intl.PluralRules(locale, options).select(value));
  },
  sorting() {
    const pieces = below(3) ? letters : [...letters, ...scripts];
    const start = text(2, pieces);
    const alike = () => start + text(2, pieces);
    const a = alike();
    const b = pick([alike(), alike(), a.toUpperCase(), a.normalize("NFKD"), a.normalize("NFD").replace(/\p{M}/u, "")]);
    const options = some(4, { sensitivity: ["base", "accent", "case", "variant"], numeric: [true], caseFirst: ["upper", "lower"], ignorePunctuation: [true] });
    return line([a, b, options], () => a.localeCompare(b, "en", options));
  },
  graphemes() {
    const input = text(6, [..."a \r\n\u0301\u200d\ufe0f👩💻🏽🇩🇪한\u1112\u1161\u11abกำि"]);
    return line(input, () => Array.from(new Intl.Segmenter().segment(input), ({ index }) => index));
  },
  tags() {
    const tag = pick(["en", "EN", "de", "iw", "x", ""]) + pick(["", "-latn"]) + pick(["", "-us", "-GB", "_US"]) + pick(["", "", "-u-nu-latn-hc-h23", "-u-kn-true", "-x-a", "-"]);
    const options = some(4, { region: ["CA"], hourCycle: ["h12"], numeric: [true, false] });
    return line([tag, options], () => {
      const locale = new Intl.Locale(tag, options);
      return [Intl.getCanonicalLocales(tag), `${locale}`, locale.baseName, locale.hourCycle, locale.numeric, locale.language === "en" && `${locale.minimize()}`];
    });
  },
  cases() {
    const [input, locale] = [text(4, [..."iIİıaßΣ"]), pick(["en", "tr", "az", "de", undefined])];
    return line([input, locale], () => [input.toLocaleLowerCase(locale), input.toLocaleUpperCase(locale)]);
  },
};

/** These hold only against the version of CLDR that the tables were made from. */
export const exact = {
  dateFields() {
    const locale = pick([...english, ...others]);
    const names = english.includes(locale);
    const fields = below(5)
      ? { ...some(2, { weekday: widths, year: digits, month: [...digits, ...widths], day: digits }), ...clock(), ...some(10, { era: widths }), ...(names ? some(5, { timeZoneName: ["short", "long", "shortOffset", "longOffset"] }) : {}) }
      : some(1 + below(2), { dateStyle: styles, timeStyle: names ? styles : styles.slice(2) });
    const options = { ...fields, ...some(3, { hourCycle: ["h11", "h12", "h23", "h24"] }), timeZone: pick(places) };
    const time = below(20) ? timeBetween(1980, 2024) : timeBetween(-3000, 1800);
    return line([locale, time, options], () => {
      const format = new Intl.DateTimeFormat(locale, options);
      return [format.formatToParts(time).map(({ type, value }) => `${type[0]}:${value.replace("\u202f", " ")}`).join("|"), format.resolvedOptions().hourCycle];
    });
  },
  zones(zones) {
    const [locale, timeZone, time, timeZoneName] = [pick(english), pick(zones), timeBetween(1976, 2024), pick(["short", "long", "longOffset"])];
    return line([locale, timeZone, time, timeZoneName], () => new Date(time).toLocaleString(locale, { timeZone, timeZoneName }));
  },
  indianDates() {
    const time = timeBetween(1600, 2200);
    return line(time, () => new Date(time).toLocaleDateString("en-US-u-ca-indian"));
  },
  numbers() {
    const locale = pick([...english, ...others]);
    const words = english.includes(locale);
    const currency = { style: "currency", currency: pick(below(2) ? ["USD", "EUR", "GBP", "JPY", "CHF", "KWD", "inr", "ABC"] : Intl.supportedValuesOf("currency")), ...some(2, { currencyDisplay: ["code", "narrowSymbol", words ? "name" : "symbol"], currencySign: ["accounting"] }) };
    const units = Intl.supportedValuesOf("unit");
    const unit = { style: "unit", unit: pick([pick(units), `${pick(units).replace("percent", "bit")}-per-${pick(units)}`, "mile-per-hour"]), unitDisplay: pick(widths) };
    const options = {
      ...pick([{}, { style: "percent" }, currency, words ? unit : {}]),
      ...digitOptions(),
      ...some(5, { notation: ["scientific", "engineering", ...(words ? ["compact", "compact"] : [])], compactDisplay: ["long"], useGrouping: [true, false, "min2"], signDisplay: ["never", "always", "exceptZero", "negative"] }),
      ...some(8, { roundingMode: ["ceil", "floor", "expand", "trunc", "halfCeil", "halfFloor", "halfTrunc", "halfEven"], trailingZeroDisplay: ["stripIfInteger"], roundingPriority: ["morePrecision", "lessPrecision"] }),
      ...(below(20) ? {} : { roundingIncrement: pick([5, 25, 100]), minimumFractionDigits: 2, maximumFractionDigits: 2 }),
    };
    const value = number();
    return line([locale, value, options], () => new Intl.NumberFormat(locale, options).formatToParts(value).map((part) => `${part.type[0]}:${part.value}`).join("|"));
  },
  lists() {
    const [locale, list, options] = [pick(english), [..."abcde"].slice(below(6)), some(2, { type: ["disjunction", "unit"], style: widths })];
    return line([locale, list, options], () => [new Intl.ListFormat(locale, options).formatToParts(list), sorted(new Intl.ListFormat(locale, options).resolvedOptions()).slice(1)]);
  },
  relativeTimes() {
    const [locale, options] = [pick(english), some(2, { numeric: ["auto"], style: widths })];
    const [value, unit] = [pick([-2, -1, -0, 0, 1, 2, 1.5, 0.999, -1234.5678, NaN]), pick(["second", "minutes", "hour", "days", "week", "month", "quarter", "year", "eon"])];
    return line([locale, value, unit, options], () => new Intl.RelativeTimeFormat(locale, options).formatToParts(value, unit));
  },
};
