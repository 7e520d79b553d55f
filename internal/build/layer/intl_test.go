package layer

import (
	"strings"
	"testing"
)

func TestEachPartOfIntlIsReachedAlone(t *testing.T) {
	for source, want := range map[string]string{
		"a.localeCompare(b)":                                                   "sorting",
		"n.toLocaleString()":                                                   "dates, numbers",
		"d.toLocaleDateString('en', { timeZone })":                             "dates, time zones",
		"const { NumberFormat } = Intl; f({ timeZone: 1 })":                    "Intl, numbers",
		`render('<%= d.toLocaleDateString("en") %>')`:                          "dates",
		"render(`${a} {{ a.localeCompare(b) }} ${b} {{ Intl.ListFormat() }}`)": "Intl, lists, sorting",
		`throw "needs Intl.Segmenter and toLocaleString()"`:                    "",
		"class DateTimeFormat {}; f({ timeZone: 1 })":                          "",
	} {
		if got := strings.Join(table(intlFeatures[1:]).reachedBy(t.Context(), []byte(source)), ", "); got != want {
			t.Errorf("%s reaches %q", source, got)
		}
	}
}
