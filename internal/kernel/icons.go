package kernel

import (
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

//go:generate go test -run TestIconTableIsCurrent -update
//go:embed lucide.txt
var lucideTable string

// lucide gives the icon that each of lucide's names draws. Aliases share one.
var lucide = sync.OnceValue(func() map[string]string {
	drawings := map[string]string{}
	for line := range strings.Lines(lucideTable) {
		name, drawing, _ := strings.Cut(strings.TrimSpace(line), " ")
		drawings[name] = drawing
	}
	return drawings
})

var lucideNames = sync.OnceValue(func() []string { return slices.Sorted(maps.Keys(lucide())) })

// IconDrawing returns lucide's own name for the icon that a manifest names, or "".
func IconDrawing(name string) string {
	return lucide()[pascalCase(name)]
}

// confirmed lists the icons that the host itself is known to use.
var confirmed = []string{
	"Bot", "Boxes", "Brain", "Briefcase", "Building2", "ChartLine", "Coffee", "Compass", "FlaskConical", "FolderKanban",
	"Github", "Globe", "Heart", "Layers", "LayoutDashboard", "LayoutGrid", "Leaf", "Music", "Package", "Rocket",
	"Shield", "Smile", "Sparkles", "Square", "Star", "Store", "Target", "User",
}

// judgeIcons gives the findings on the uses. With a nil list it goes by what is known: the confirmed names pass,
// lucide's others are unconfirmed, and the rest are unknown.
func judgeIcons(uses []Named, list IconList) diag.List {
	var findings diag.List
	sure := list
	if list == nil {
		sure = confirmed
	}
	for _, use := range uses {
		name := pascalCase(use.Name)
		switch {
		case slices.Contains(sure, name) || slices.Contains(sure, use.Name):
		case list == nil && lucide()[name] != "":
			findings.Add(unconfirmed(use, name))
		default:
			findings.Add(unknown(use, slices.Concat(list.Names())))
		}
	}
	return findings
}

func unconfirmed(use Named, name string) diag.Finding {
	finding := ruleIconUnconfirmed.At(use.Place, "%s is a lucide icon, and it is not known whether the host's library has it", diag.Quote(use.Name))
	if i := slices.IndexFunc(confirmed, func(other string) bool { return lucide()[other] == lucide()[name] }); i >= 0 {
		return finding.WithHint("%q is the same icon, and is known to be there", confirmed[i])
	}
	return finding.WithHint("look for it in the host's icon picker, or install @neuralis/package-system, which has the list")
}

func unknown(use Named, candidates []string) diag.Finding {
	finding := ruleIconUnknown.At(use.Place, "the icon %s is not in the host's library, so a fallback is shown", diag.Quote(use.Name))
	written := letters(use.Name)
	if i := slices.IndexFunc(candidates, func(name string) bool { return letters(name) == written }); i >= 0 {
		return finding.WithHint("write %q", candidates[i]).WithFix(diag.Edit{Start: use.Place.Start, End: use.Place.End, Text: `"` + candidates[i] + `"`})
	}
	for _, bare := range []string{strings.TrimPrefix(written, "lucide"), strings.TrimSuffix(written, "icon"), written} {
		if nearest := diag.Nearest(bare, candidates, 3); nearest != nil {
			return finding.Suggest(use.Name, nearest...)
		}
	}
	return finding.WithHint(`use a lucide name, written as "ChartLine" or "chart-line"`)
}

// pascalCase turns lucide's kebab form into the component's name, and leaves any other text alone.
func pascalCase(name string) string {
	words := strings.Split(name, "-")
	if strings.ToLower(name) != name || slices.Contains(words, "") {
		return name
	}
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}

// letters is the same for spellings that differ only in case and separators.
func letters(name string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsSpace(c) || c == '-' || c == '_' {
			return -1
		}
		return unicode.ToLower(c)
	}, name)
}

// An IconList is the host's whole library: its names, and its aliases.
type IconList []string

// ParseIconList reads names that are separated by white space or commas, with # for comments. It also reads JSON:
// an array of names or of objects with a "name", or an object whose keys are the names.
func ParseIconList(text string) (IconList, error) {
	text = strings.TrimSpace(strings.TrimPrefix(text, diag.BOM))
	var names []string
	if strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{") {
		var findings diag.List
		root := document.ParseJSON(diag.NewSource("", text), &findings)
		if root == nil {
			return nil, errors.New(findings[len(findings)-1].Message)
		}
		names = slices.Concat(root.Keys(), root.Strings(), mapped(document.Each(root.Items(), "name"), (*document.Value).Str))
	} else {
		for line := range strings.Lines(text) {
			line, _, _ = strings.Cut(line, "#")
			names = append(names, strings.Fields(strings.ReplaceAll(line, ",", " "))...)
		}
	}
	var list IconList
	for _, name := range names {
		if !madeOf(letters(name), lowerCase+digits) {
			return nil, fmt.Errorf("%s is not an icon's name", diag.Quote(name))
		}
		list = append(list, pascalCase(name))
	}
	if list == nil {
		return nil, errors.New("it lists no icon")
	}
	return list, nil
}

// Names gives the names that pass, and those of lucide's that are unconfirmed.
func (l IconList) Names() (sure, unconfirmed []string) {
	if l != nil {
		return l, nil
	}
	return confirmed, lucideNames()
}

var (
	ruleIconUnknown = diag.Define(diag.Rule{
		ID: "icon/unknown", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Error,
		Summary:     "An icon is not in the host's library",
		Explanation: "The host shows a fallback. Write a lucide name, as ChartLine or chart-line. `neuralis check --fix` mends its case and separators.",
		Failing:     example.WithBoard("").Replacing(`"Bot"`, `"chart_line"`),
		Passing:     example.WithBoard("").Replacing(`"Bot"`, `"ChartLine"`),
	})
	ruleIconUnconfirmed = diag.Define(diag.Rule{
		ID: "icon/unconfirmed", Basis: diag.Spec, Validate: diag.Off, Check: diag.Note,
		Summary:     "An icon is lucide's, and may not be in the host's library",
		Explanation: "The library has some 270 of lucide's icons, and only a few are public. An installed @neuralis/package-system gives the whole list, and so does `neuralis check --icons FILE`.",
		Failing:     example.WithBoard("").Replacing(`"Bot"`, `"Anchor"`),
		Passing:     example.WithBoard(""),
	})
)
