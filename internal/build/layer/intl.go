package layer

import (
	"bytes"
	"regexp"

	"neuralis/internal/pinned"
)

var (
	intlBase = []string{"Intl"}
	// dateUses are the ways to format a date. Nothing tells a date's toLocaleString from a number's.
	dateUses = []string{"Intl.DateTimeFormat", ".toLocaleString", ".toLocaleDateString", ".toLocaleTimeString"}
)

var intlFeatures = []Feature{
	{Name: "left-out methods", File: "intl/install/left-out.ts", Always: true},
	{Name: "Intl", File: "intl/install/namespace.ts", Globals: []string{"Intl"}, Types: "intl.d.ts"},
	{Name: "dates", File: "intl/install/dates.ts", Uses: dateUses, Needs: intlBase},
	{
		Name: "time zones", File: "intl/install/zones.ts", Uses: append([]string{"Intl.supportedValuesOf"}, dateUses...), OnlyWith: "timeZone",
		Needs: intlBase, Packages: []pinned.Package{pinned.TimeZones},
	},
	{Name: "numbers", File: "intl/install/numbers.ts", Uses: []string{"Intl.NumberFormat", "Intl.supportedValuesOf", ".toLocaleString"}, Needs: intlBase},
	{Name: "plurals", File: "intl/install/plurals.ts", Uses: []string{"Intl.PluralRules"}, Needs: intlBase, Packages: []pinned.Package{pinned.Plurals}},
	{Name: "lists", File: "intl/install/lists.ts", Uses: []string{"Intl.ListFormat"}, Needs: intlBase},
	{Name: "relative times", File: "intl/install/relative-times.ts", Uses: []string{"Intl.RelativeTimeFormat"}, Needs: intlBase},
	{Name: "sorting", File: "intl/install/sorting.ts", Uses: []string{"Intl.Collator", ".localeCompare"}, Needs: intlBase},
	{Name: "segments", File: "intl/install/segments.ts", Uses: []string{"Intl.Segmenter"}, Needs: intlBase},
	{Name: "letter case", File: "intl/install/case.ts", Uses: []string{".toLocaleLowerCase", ".toLocaleUpperCase"}},
}

var intlCall = regexp.MustCompile(`(?:\b(Intl)\.(\w+)|\.(toLocale\w+|localeCompare))(?:\?\.)?\(`)

// noteIntlCalls notes the calls that a string spells out, since a template engine makes code of it.
func (m *mentionFinder) noteIntlCalls(text []byte) {
	if !bytes.Contains(text, []byte("ocale")) && !bytes.Contains(text, []byte("Intl.")) {
		return // far quicker than the pattern, on megabytes of data
	}
	for _, match := range intlCall.FindAllSubmatch(text, -1) {
		for _, name := range match[1:] {
			m.noteMember(string(name))
		}
	}
}
