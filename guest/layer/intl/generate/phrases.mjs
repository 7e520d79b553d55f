const styles = ["long", "short", "narrow"];

/** The separators of a pair, and those before the middle and the last items of a longer list. */
export function listTexts(locale) {
  const texts = {};
  for (const type of ["conjunction", "disjunction", "unit"]) {
    for (const style of styles) {
      const separators = (list) => new Intl.ListFormat(locale, { type, style }).format(list).split("#").slice(1, -1);
      texts[`${type}.${style}`] = [...separators(["#", "#"]), ...separators(["#", "#", "#"])].join(";");
    }
  }
  return texts;
}

/** For each unit, the templates for -2, -1, 1 and 2, and then the words for -1, 0 and 1. */
export function relativeTexts(locale) {
  const texts = {};
  for (const unit of ["second", "minute", "hour", "day", "week", "month", "quarter", "year"]) {
    for (const style of styles) {
      const format = (numeric) => (value) => new Intl.RelativeTimeFormat(locale, { style, numeric }).format(value, unit);
      const templates = [-2, -1, 1, 2].map(format("always")).map((text) => text.replace(/\d/, "#"));
      const words = [-1, 0, 1].map(format("auto")).map((text) => (/\d/.test(text) ? "" : text));
      texts[`${unit}.${style}`] = [...templates, ...words].join(";");
    }
  }
  return texts;
}
