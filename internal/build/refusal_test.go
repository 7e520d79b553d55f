package build_test

import (
	"strings"
	"testing"

	"neuralis/internal/document"
)

func TestARefusalFailsTheCallThoughItIsCaught(t *testing.T) {
	t.Parallel()
	source := files{probe: `let isProbed = false;
		try { new Intl.PluralRules("en", { notation: "compact" }) } catch { isProbed = true }
		const template = "'é'.toLocaleUpperCase('fr')";
		void Intl.ListFormat;
		export default (args) => {
			try { return { content: [], value: new Function("isProbed", "template", "return " + args.code)(isProbed, template) } }
			catch (error) { return { content: [], value: error.name } }
		}`}
	underEachCompiler(t, source, func(t *testing.T, call func(any) string) {
		for _, c := range [][2]string{
			{`new Date(0).toLocaleDateString("en-GB")`, "toLocaleDateString is not in this module"},
			{`[1234].toLocaleString("de")`, "add the line `void Number.prototype.toLocaleString;`"},
			{`1n.toLocaleString("de")`, "toLocaleString is not in this module"},
			{`"a".localeCompare("B")`, "localeCompare is not in this module"},
			{`new Intl.NumberFormat()`, "add the line `void Intl.NumberFormat;`"},
			{`new Intl.ListFormat("pl")`, `Intl.ListFormat does not have the locale "pl"`},
			{`new TextDecoder("koi8-r")`, `no tables to decode "koi8-r"`},
		} {
			got := call(tool("probe", `{"code":`+document.QuoteJSON(c[0])+`}`))
			if !strings.HasPrefix(got, "failed: ") || !strings.Contains(got, c[1]) {
				t.Errorf("%s gives %s", c[0], got)
			}
		}
		for code, want := range map[string]string{
			`isProbed`:       "true",
			`eval(template)`: `"É"`,
			`Intl.ListFormat.supportedLocalesOf(["pl", "en"])`:             `["en"]`,
			`new Intl.ListFormat("en_US")`:                                 `"RangeError"`,
			`[0, 2, 1e6].map((n) => new Intl.PluralRules("fr").select(n))`: `["one","other","many"]`,
		} {
			if got := call(tool("probe", `{"code":`+document.QuoteJSON(code)+`}`)); got != value(want) {
				t.Errorf("%s gives %s", code, got)
			}
		}
	})
}
