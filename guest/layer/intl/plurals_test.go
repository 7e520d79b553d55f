package intl_test

import "testing"

// Every language of the pinned rules, and tags that Node resolves to another.
const pluralCases = `
	const numbers = [...Array(25).keys(), 40, 71, 80, 100, 101, 102, 111, 800, 1000, 1e5, 1e6, 2e6, 0.1, 0.5, 1.1, 1.5, 2.3, 10.11, -1, -2, Number.MAX_SAFE_INTEGER, NaN];
	const ends = [0, 1, 2, 3, 6, 11, 21, 100, 1e6, 1.5];
	const languages = Object.keys(cldr.supplemental["plurals-type-cardinal"]);
	for (const locale of [...languages, "pt-BR", "pt-AO", "pt-Latn-PT", "fr-CA", "zh-Hant-TW", "sr-Latn", "iw", "xx", "cimode", ["xx", "pl"], undefined]) {
		for (const options of [{}, { type: "ordinal" }, { minimumFractionDigits: 1 }]) {
			const rules = new Intl.PluralRules(locale, options);
			const { locale: resolved, pluralCategories } = rules.resolvedOptions();
			const ranges = ends.flatMap((start) => ends.map((end) => rules.selectRange(start, end)));
			console.log([locale, JSON.stringify(options), resolved, pluralCategories.sort(), numbers.map((n) => rules.select(n))].join(" "));
			console.log([locale, JSON.stringify(options), ranges.map((name) => name.slice(0, 2))].join(" "));
		}
	}`

func TestSlowPluralsOfEveryLanguageAreNodes(t *testing.T) {
	needSameCLDR(t)
	script := program(t, `import cldr from "cldr-core/supplemental/plurals.json";`, pluralCases)
	compare(t, inNode(t, withLayer(t, script)), inNode(t, script))
}
