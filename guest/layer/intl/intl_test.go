package intl_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"neuralis/internal/testenv"
)

func needSameCLDR(t *testing.T) {
	t.Helper()
	version := inNode(t, program(t, "", "console.log(process.versions.cldr)"))[0]
	if !strings.Contains(testenv.Read(t, "data", "dates.ts"), "CLDR "+version+".") {
		t.Skipf("this Node has CLDR %s, and the tables are from another version", version)
	}
}

// seededCases returns a program that prints that many cases of each group of testdata/cases.js.
func seededCases(t *testing.T, groups string, count int) []byte {
	t.Helper()
	if groups == "exact" {
		needSameCLDR(t)
	}
	zones := inNode(t, program(t, "", "console.log(JSON.stringify(Intl.supportedValuesOf('timeZone')))"))[0]
	return program(t, fmt.Sprintf("import { %s as groups } from './testdata/cases.js'; const zones = %s;", groups, zones),
		fmt.Sprintf("for (const group of Object.values(groups)) for (let i = 0; i < %d; i++) console.log(group(zones));", count))
}

// eachGroups runs a test on the cases that any Node agrees on, and on those of the Node that made the tables.
func eachGroups(t *testing.T, count int, test func(t *testing.T, cases []byte)) {
	for _, groups := range []string{"stable", "exact"} {
		t.Run(groups, func(t *testing.T) {
			t.Parallel()
			test(t, seededCases(t, groups, count))
		})
	}
}

func TestSameAsNode(t *testing.T) {
	eachGroups(t, 200, func(t *testing.T, cases []byte) { compare(t, inSandbox(t, cases), inNode(t, cases)) })
}

// The layer's Intl runs in Node here, which has time for ten times as many cases.
func TestSlowSameAsNodeInManyCases(t *testing.T) {
	eachGroups(t, 2000, func(t *testing.T, cases []byte) { compare(t, inNode(t, withLayer(t, cases)), inNode(t, cases)) })
}

// surviveRefusals lets one call show many refusals. internal/build tests that each would fail it.
const surviveRefusals = `if (typeof __neuralis === "object") __neuralis.failCall = () => {};`

func printEach(expressions []string) (body string) {
	for _, expression := range expressions {
		body += fmt.Sprintf("try { console.log(String(%s)) } catch (error) { console.log(`${error}`) }\n", expression)
	}
	return surviveRefusals + body
}

// What the seeded cases leave out: versions of Node differ on it, or the sandbox refuses it.
func TestFixedAnswers(t *testing.T) {
	var expressions, answers []string
	for _, c := range [][2]string{
		{`new Date(0).toLocaleTimeString("en-US", { hour12: false })`, "00:00:00"},
		{`new Date(0).toLocaleTimeString("en-GB", { hour12: true })`, "12:00:00 am"},
		{`new Date(0).toLocaleString("en", { timeZone: "-03:30", timeZoneName: "short" })`, "12/31/1969, 8:30:00 PM GMT-3:30"},
		{`new Date("2900-07-01T12:00Z").toLocaleTimeString("en", { timeZone: "us/eastern", timeZoneName: "short" })`, "8:00:00 AM EDT"},
		{`new Date("1800-01-01T12:00Z").toLocaleTimeString("en", { timeZone: "America/New_York", timeZoneName: "longOffset" })`, "7:03:58 AM GMT-04:56:02"},
		{`[-1, 0].map((ms) => new Date(Date.UTC(2024, 2, 10, 7) + ms).toLocaleTimeString("en", { timeZone: "America/New_York" }))`, "1:59:59 AM,3:00:00 AM"},
		{`new Date(8.64e15).toLocaleString("en", { timeZone: "Asia/Tokyo" })`, "9/13/275760, 9:00:00 AM"},
		{`Object.values(Intl.DateTimeFormat().resolvedOptions())`, "en-US,gregory,latn,UTC,numeric,numeric,numeric"},
		{`Intl.NumberFormat() instanceof Intl.NumberFormat`, "true"},
		{`Intl.DateTimeFormat.supportedLocalesOf(["en-gb", "pl"])`, "en-GB"},
		{`[1234.5, null, new Date(0)].toLocaleString("de")`, "1.234,5,,1.1.1970, 00:00:00"},
		{`new Intl.DateTimeFormat("en", { calendar: "iso8601", day: "numeric" }).formatToParts(0)[0].value`, "1"},
		{`new Date(0).toLocaleString("en-u-ca-iso8601")`, `Error: the sandbox's Intl.DateTimeFormat does not have the calendar "iso8601", except in formatToParts`},
		{`new Intl.PluralRules("deu")`, `Error: the sandbox's Intl.PluralRules does not have the locale "deu". If its language has a code of two letters, use that.`},
		{`new Date(NaN).toLocaleString()`, "Invalid Date"},
		{`"𠮷".localeCompare("z")`, "1"},
		{`new Date(0).toLocaleString("en", { timeZone: "Mars/Base" })`, "RangeError: Invalid time zone specified: Mars/Base"},
		{`(1).toLocaleString("en_US")`, `RangeError: "en_US" is not a language tag such as "en-US"`},
		{`(1).toLocaleString(["pl", "en"])`, `Error: the sandbox's Intl.NumberFormat does not have the locale "pl"`},
		{`(1).toLocaleString("de-CH")`, `Error: the sandbox's Intl.NumberFormat does not have the locale "de-CH"`},
		{`(1).toLocaleString("de", { notation: "compact" })`, `Error: the sandbox's Intl.NumberFormat does not have the notation "compact" in "de"`},
		{`(1).toLocaleString("en-u-nu-arab")`, `Error: the sandbox's Intl.NumberFormat does not have the numberingSystem "arab"`},
		{`new Date(0).toLocaleString("en", { calendar: "hebrew" })`, `Error: the sandbox's Intl.DateTimeFormat does not have the calendar "hebrew". Use a library for that calendar.`},
		{`new Date(0).toLocaleString("en", { hour: "numeric", second: "numeric" })`, `Error: the sandbox's Intl.DateTimeFormat does not have a time that skips a field. Ask for minute and second too.`},
		{`new Date(0).toLocaleString("fr", { timeStyle: "full" })`, `Error: the sandbox's Intl.DateTimeFormat does not have the names of time zones in "fr"`},
		{`"a".localeCompare("ä", "sv")`, `Error: the sandbox's Intl.Collator does not have the locale "sv". Compare with < and >, or use a library that carries the data.`},
		{`"𠮷".localeCompare("中")`, `Error: the sandbox's Intl.Collator does not have the order of "𠮷" (U+20BB7). Compare with < and >, or use a library that carries the data.`},
	} {
		expressions, answers = append(expressions, c[0]), append(answers, c[1])
	}
	got := inSandbox(t, program(t, "", printEach(expressions)))
	for i := range got {
		got[i], _, _ = strings.Cut(got[i], ". FormatJS provides it: ")
	}
	compare(t, got, answers)
}

func TestZoneDataNeedsTheWordTimeZone(t *testing.T) {
	got := inSandbox(t, program(t, "", printEach([]string{`new Date(0).toLocaleString("en", { ["enoZemit".split("").reverse().join("")]: "Asia/Tokyo" })`})))
	if !strings.HasPrefix(got[0], `Error: the time zone "Asia/Tokyo" needs the zone data`) {
		t.Errorf("got %q", got)
	}
}

// Each refusal names imports, and with only those the same code gives Node's answer.
func TestSlowFormatJSProvidesWhatIsRefused(t *testing.T) {
	cases := [][2]string{
		{`(12345.5).toLocaleString("pl", { style: "currency", currency: "PLN" })`, "12\u00a0345,50\u00a0zł"},
		{`new Date(Date.UTC(2026, 2, 3, 23, 30)).toLocaleDateString("pl", { dateStyle: "long", timeZone: "Asia/Tokyo" })`, "4 marca 2026"},
		{`new Intl.PluralRules("fr", { notation: "compact" }).select(1.5e6)`, "many"},
		{`new Intl.ListFormat("pl").format(["a", "b", "c"])`, "a, b i c"},
		{`new Intl.RelativeTimeFormat("pl").format(-5, "day")`, "5 dni temu"},
		{`new Intl.DisplayNames("pl", { type: "region" }).of("DE")`, "Niemcy"},
		{`new Intl.DurationFormat("pl", { style: "long" }).format({ hours: 1, minutes: 2 })`, "1 godzina i 2 minuty"},
		{`new Intl.NumberFormat("en").formatRange(3, 5)`, "3–5"},
		{`new Date(1e12).toLocaleString("en", { timeZone: "America/New_York", hour: "numeric", dayPeriod: "long" })`, "9 at night"},
		{`new Intl.Locale("zh-TW").maximize()`, "zh-Hant-TW"},
		{`Array.from(new Intl.Segmenter("en", { granularity: "word" }).segment("it's on"), (word) => word.segment)`, "it's, ,on"},
	}
	var expressions []string
	for _, c := range cases {
		expressions = append(expressions, c[0])
	}
	var all []string
	for i, refusal := range inSandbox(t, program(t, "", printEach(expressions))) {
		imports := regexp.MustCompile(`import "[^"]+";`).FindAllString(refusal, -1)
		if len(imports) == 0 {
			t.Fatalf("%s gives %q", expressions[i], refusal)
		}
		// A module for each would take seconds, so each runs alone in Node, and all together in the sandbox.
		compare(t, inNode(t, withLayer(t, program(t, strings.Join(imports, ""), printEach(expressions[i:i+1])))), cases[i][1:])
		all = append(all, imports...)
	}
	for i, got := range inSandbox(t, program(t, strings.Join(all, ""), printEach(expressions))) {
		if got != cases[i][1] {
			t.Errorf("%s gives %q", expressions[i], got)
		}
	}
}

func TestACaughtRefusalIsLoggedOnce(t *testing.T) {
	logs := logsOf(t, program(t, "", surviveRefusals+`for (let i = 0; i < 2; i++) try { new Intl.ListFormat("pl") } catch {}`))["warn"]
	if len(logs) != 1 || !strings.Contains(logs[0], `Intl.ListFormat does not have the locale "pl"`) {
		t.Errorf("got %q", logs)
	}
}

func TestOptionsThatChangeBetweenCalls(t *testing.T) {
	script := program(t, "", `const options = { numeric: true };
		const show = (given) => console.log(String("a10".localeCompare("a2", "en", given)));
		show(options); show(); show(options); options.numeric = false; show(options); show({ numeric: true }); show({ usage: undefined });`)
	compare(t, inSandbox(t, script), []string{"1", "-1", "1", "-1", "1", "-1"})
}

func TestVariantsOfALetterSortAsInNode(t *testing.T) {
	script := program(t, "", `for (const caseFirst of ["false", "upper", "lower"]) {
		for (const forms of ["aａ𝐚ⓐAＡ𝐀Ⓐªₐᴬ🄰", "2２𝟐②²₂", ",，﹐︐"]) {
			console.log([...forms].flatMap((a) => [...forms].map((b) => a.localeCompare(b, "en", { caseFirst }))).join());
		}
	}`)
	compare(t, inSandbox(t, script), inNode(t, script))
}

func TestQuotesAndEnclosedWordsSortInPlace(t *testing.T) {
	script := program(t, "", `const sorted = (texts) => console.log(texts.split(" ").sort((a, b) => a.localeCompare(b)).join(" "));
		sorted("” ’ “ ‘ '"); sorted("ac 🆎 aa"); sorted("nex 🆕 nev"); sorted("12 ⓫ 10");`)
	compare(t, inSandbox(t, script), []string{"' ‘ ’ “ ”", "aa 🆎 ac", "nev 🆕 nex", "10 ⓫ 12"})
}
