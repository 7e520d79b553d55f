package lint

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"neuralis/internal/build/ui"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
)

var (
	skippedByTailwind = lazyRegexp(`/(__tests__|node_modules)/|\.(test|spec)\.tsx?$`)
	stringLiteral     = lazyRegexp("\"[^\"\n]*\"|'[^'\n]*'|`[^`]*`")
	inClassName       = lazyRegexp(`className\s*[=:]\s*(\{[^}]*)?$`)
	// The common families of Tailwind's utilities, after any variants.
	utilityClass = lazyRegexp(`^([\w-]+:)*-?(flex|grid|hidden|truncate|rounded|border|shadow|absolute|relative|` +
		`([pm][xytrblse]?|[wh]|size|gap|space|inset|z|opacity|min-[wh]|max-[wh]|text|bg|font|flex|grid|items|justify|rounded|border|shadow|ring|overflow|leading|tracking)-\S+)$`)
)

// TailwindScans reports whether the host's Tailwind reads a source file, given its path within the package.
func TailwindScans(name string) bool {
	isTypeScript := strings.HasSuffix(name, ".ts") || strings.HasSuffix(name, ".tsx")
	return strings.HasPrefix(name, "app/") && isTypeScript && !skippedByTailwind().MatchString(name)
}

// checkClasses reports utility classes in files that the host's Tailwind does not read.
func (m browserModule) checkClasses() {
	var unscanned []*diag.Source
	var covered strings.Builder // text in which a class gets its styles anyway
	covered.Write(m.built.Files[ui.CSSPath])
	for _, name := range slices.Sorted(maps.Keys(m.own)) {
		if TailwindScans(name) {
			covered.WriteString(m.own[name].Text)
		} else {
			unscanned = append(unscanned, m.own[name])
		}
	}
	// A stylesheet escapes the punctuation in a class's name.
	known := strings.ReplaceAll(covered.String(), `\`, "")
	for _, source := range unscanned {
		if place, class := firstUtility(source, known); class != "" {
			m.findings.Add(ruleUIUnscannedClass.At(place, "the host's Tailwind does not scan this file, so the class %s may have no styles", diag.Quote(class)).
				WithHint("move the code to a .ts or .tsx file under app/, or define the class in the module's own stylesheet"))
		}
	}
}

// firstUtility finds a utility class that known lacks, in a className or in a string of several such classes.
func firstUtility(source *diag.Source, known string) (diag.Place, string) {
	const lookBehind = 300
	for _, span := range stringLiteral().FindAllStringIndex(source.Text, -1) {
		words := strings.Fields(source.Text[span[0]+1 : span[1]-1])
		classes := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !utilityClass().MatchString(word) })
		isClassList := len(classes) > 1 && 2*len(classes) > len(words)
		if len(classes) == 0 || !isClassList && !inClassName().MatchString(source.Text[max(0, span[0]-lookBehind):span[0]]) {
			continue
		}
		for _, class := range classes {
			if !regexp.MustCompile(`(^|[^\w-])` + regexp.QuoteMeta(class) + `($|[^\w-])`).MatchString(known) {
				return source.Span(span[0], span[1]), class
			}
		}
	}
	return diag.Place{}, ""
}

var ruleUIUnscannedClass = diag.Define(diag.Rule{
	ID: "ui/unscanned-class", Basis: diag.HostSource, Check: diag.Warning, Command: example.CheckFirstParty,
	Summary:     "A utility class is in a file that Tailwind does not scan",
	Explanation: "The host compiles the classes in app/**/*.{ts,tsx}, tests apart. Any other has styles only if some other package happens to use it.",
	Failing:     example.DirectBoard("src/Board", `<p className="p-2">Board</p>`),
	Passing:     example.DirectBoard("app/Board", `<p className="p-2">Board</p>`),
})
