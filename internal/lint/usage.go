package lint

// This file finds where the author's reachable code uses a global or a member of the handler's ctx.
// It follows values through the bundle without regard to the order of statements, and does not read dependencies.

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"neuralis/internal/build/bundle"
	"neuralis/internal/diag"
	"neuralis/internal/jsast"
)

// A globalUse is one place that reads a path.
type globalUse struct {
	Path  string // as it was asked for, with the member's name in place of *
	Place diag.Place
}

// A mention is a Use at an offset of the bundle.
type mention struct {
	path   string
	offset int
}

var leadingName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[\pL\pN_$]*`)
})

// findUses returns the uses of paths, in the bundle's order. A path starts with ctx or a global, and may end in * for any
// named member: "fetch", "ctx.fs.read", "process.env.*". The operand of typeof is not a use.
// The source map is made only if there is a use.
func findUses(program *bundle.Program, paths ...string) []globalUse {
	var uses []globalUse
	for _, found := range findMentions(program, paths) {
		if place, ok := program.PlaceOf(found.offset); ok {
			place.End += len(leadingName().FindString(place.Source.Text[place.Start:]))
			uses = append(uses, globalUse{found.path, place})
		}
	}
	return uses
}

func findMentions(program *bundle.Program, paths []string) []mention {
	text := program.AuthorsText()
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		path = strings.TrimSuffix(path, ".*")
		return !bytes.Contains(text, []byte(path[strings.LastIndex(path, ".")+1:]))
	})
	if len(paths) == 0 {
		return nil
	}
	script, err := jsast.Parse(text)
	if err != nil {
		// A template literal can hold a line that looks like the start of another file.
		text = program.Text()
		if script, err = jsast.Parse(text); err != nil {
			return nil
		}
	}
	free, globals := map[string]bool{}, map[string]bool{}
	for _, variable := range script.Tree.Undeclared {
		free[jsast.Global(variable)] = true
	}
	for _, path := range paths {
		if name, _, _ := strings.Cut(path, "."); name != contextPath && free[name] && !program.Declares(name) {
			globals[name] = true
		}
	}
	bare := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !globals[path] })
	mentions := append(bareGlobals(script, text, bare), members(script, paths, globals)...)
	slices.SortFunc(mentions, func(a, b mention) int {
		return cmp.Or(cmp.Compare(a.offset, b.offset), cmp.Compare(a.path, b.path))
	})
	return slices.Compact(mentions)
}
