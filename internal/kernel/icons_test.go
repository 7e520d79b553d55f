package kernel

import (
	"slices"
	"strings"
	"testing"

	"neuralis/internal/diag"
)

func verdict(name string, list IconList) string {
	var words []string
	for _, finding := range judgeIcons([]Named{{Name: name}}, list) {
		words = append(words, finding.Rule.ID, finding.Hint)
		for _, edit := range finding.Fix {
			words = append(words, "fix", edit.Text)
		}
	}
	return strings.Join(words, " ")
}

func TestJudge(t *testing.T) {
	for name, want := range map[string]string{
		"ChartLine": "", "chart-line": "", "building-2": "", "github": "",
		"LineChart":  `icon/unconfirmed "ChartLine" is the same icon, and is known to be there`,
		"chart_line": `icon/unknown write "ChartLine" fix "ChartLine"`,
		"Chart Line": `icon/unknown write "ChartLine" fix "ChartLine"`,
		"alarmClock": `icon/unknown write "AlarmClock" fix "AlarmClock"`,
		"Sparkless":  `icon/unknown did you mean "Sparkles" or "Sparkle"?`,
		"":           `icon/unknown use a lucide name, written as "ChartLine" or "chart-line"`,
	} {
		if got := verdict(name, nil); got != want {
			t.Errorf("%q: got %s", name, got)
		}
	}
}

func TestEveryLucideFileNameIsKnown(t *testing.T) {
	for _, drawing := range lucide() {
		if findings := judgeIcons([]Named{{Name: drawing}}, nil); len(findings) > 0 && findings[0].Rule == ruleIconUnknown {
			t.Errorf("%s is unknown", drawing)
		}
	}
}

func TestAListReplacesWhatIsKnown(t *testing.T) {
	for _, text := range []string{
		diag.BOM + "# the library\r\nAnchor, own-glyph\r\n", `["Anchor", "own-glyph"]`, `[{"name": "Anchor"}, {"name": "OwnGlyph"}]`, `{"Anchor": 1, "OwnGlyph": 2}`,
	} {
		list, err := ParseIconList(text)
		if err != nil || !slices.Equal(list, IconList{"Anchor", "OwnGlyph"}) {
			t.Fatalf("%q: got %q, %v", text, list, err)
		}
		if verdict("anchor", list) != "" || verdict("OwnGlyph", list) != "" || !strings.HasPrefix(verdict("Bot", list), "icon/unknown") {
			t.Errorf("%q: the list is not what decides", text)
		}
	}
	for _, text := range []string{"", "[]", "[1", "<html>"} {
		if _, err := ParseIconList(text); err == nil {
			t.Errorf("%q is taken for a list", text)
		}
	}
}
