// ../number-parts.ts describes the templates.

const marks = { integer: "#", minusSign: "-", plusSign: "+", percentSign: "%", currency: "¤" };
const currencies = Intl.supportedValuesOf("currency");
const parts = (locale, options, value) => new Intl.NumberFormat(locale, options).formatToParts(value);
const part = (locale, options, value, type) => parts(locale, options, value).find((found) => found.type === type)?.value;
const whole = { minimumFractionDigits: 0, maximumFractionDigits: 0 };

export function numberTexts(locale) {
  const texts = {
    group: part(locale, {}, 1e6, "group"),
    decimal: part(locale, {}, 0.5, "decimal"),
    minusSign: part(locale, {}, -1, "minusSign"),
    exponentSeparator: part(locale, { notation: "scientific" }, 1, "exponentSeparator"),
    laterGroups: String(parts(locale, {}, 1e9).at(-3).value.length),
    laterAccountingGroups: String(parts(locale, { style: "currency", currency: "JPY", currencySign: "accounting" }, 1e9).filter(({ type }) => type === "integer").at(-2).value.length),
    leastGrouped: part(locale, {}, 1000, "group") ? "4" : "5",
  };
  const euro = { style: "currency", currency: "EUR", currencyDisplay: "narrowSymbol" };
  const code = { style: "currency", currency: "CHF", currencyDisplay: "code" };
  const accounting = { currencySign: "accounting" };
  const styles = { decimal: {}, percent: { style: "percent" }, standard: euro, standardCode: code, accounting: { ...euro, ...accounting }, accountingCode: { ...code, ...accounting } };
  for (const [name, options] of Object.entries(styles)) {
    for (const [sign, value, signDisplay] of [["", 1, "auto"], ["-", -1, "auto"], ["+", 1, "always"]]) {
      texts[`${name}:${sign}`] = parts(locale, { ...options, ...whole, signDisplay }, value).map((found) => marks[found.type] ?? found.value).join("");
    }
  }
  for (const currency of [...currencies, "XXX"]) {
    const options = { style: "currency", currency };
    const symbol = part(locale, options, 1, "currency");
    const narrow = part(locale, { ...options, currencyDisplay: "narrowSymbol" }, 1, "currency");
    const places = new Intl.NumberFormat(locale, options).resolvedOptions().maximumFractionDigits;
    if (symbol !== currency) texts[currency] = symbol;
    if (narrow !== currency) texts[`${currency}.narrow`] = narrow;
    if (places !== 2) texts[`${currency}.places`] = String(places);
    // A few currencies have separators of their own in one locale.
    if (part(locale, options, 1e6, "group") !== texts.group) texts[`${currency}.group`] = part(locale, options, 1e6, "group");
    const decimal = part(locale, { ...options, minimumFractionDigits: 1 }, 1, "decimal");
    if (decimal !== texts.decimal) texts[`${currency}.decimal`] = decimal;
  }
  return texts;
}

/** What follows the number: for one, and after a semicolon for any other, unless that only adds an "s". */
function suffixes(locale, options) {
  const format = new Intl.NumberFormat(locale, { ...options, ...whole });
  const [one, other] = [1, 2].map((value) => format.format(value).slice(1));
  return other === `${one}s` ? `${one};` : other === one ? one : `${one};${other}`;
}

export function numberWords(locale) {
  const texts = {};
  const compact = { short: {}, long: { compactDisplay: "long" }, currency: { style: "currency", currency: "EUR" } };
  for (const [name, options] of Object.entries(compact)) {
    for (let power = 3; power <= 15; power++) {
      const found = parts(locale, { ...options, notation: "compact", useGrouping: false }, 2 * 10 ** power);
      const at = found.findIndex(({ type }) => type === "integer");
      texts[`${name}.${power}`] = `${power + 1 - found[at].value.length};${found.slice(at + 1).map(({ value }) => value).join("")}`;
    }
  }
  for (const currency of currencies) texts[currency] = suffixes(locale, { style: "currency", currency, currencyDisplay: "name" });
  const units = Intl.supportedValuesOf("unit");
  for (const unitDisplay of ["narrow", "short", "long"]) {
    const of = (unit) => suffixes(locale, { style: "unit", unit, unitDisplay });
    const forms = (text) => (text.endsWith(";") ? [text.slice(0, -1), `${text.slice(0, -1)}s`] : [text.split(";")[0], text.split(";").at(-1)]);
    for (const unit of units) {
      texts[`${unit}.${unitDisplay}`] = of(unit);
      texts[`per-${unit}.${unitDisplay}`] = forms(of(`acre-per-${unit}`))[0].slice(forms(of("acre"))[0].length);
    }
    for (const unit of units) {
      for (const per of units) {
        const actual = of(`${unit}-per-${per}`);
        const composed = forms(texts[`${unit}.${unitDisplay}`]).map((form) => form + texts[`per-${per}.${unitDisplay}`]);
        if (String(composed) !== String(forms(actual))) texts[`${unit}-per-${per}.${unitDisplay}`] = actual;
      }
    }
  }
  return texts;
}
