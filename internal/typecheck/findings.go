package typecheck

import (
	"cmp"
	"path/filepath"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/vfs"
)

type diagnostic struct {
	FileName     string
	Pos, End     int // in UTF-16 units, after any BOM
	Code         int
	Text         string
	MessageChain []diagnostic // the reasons, each with its own
}

// cannotFindModule is TypeScript's code for an import that leads nowhere.
const cannotFindModule = 2307

func (c *checker) report(d diagnostic, program program) {
	path, place := filepath.Clean(d.FileName), diag.InFile(program.config)
	if _, isOurs := c.generated[path]; isOurs || vfs.Within(c.compilerDir, path) {
		return // not the author's to mend; it comes of settings that are stricter than ours, or add the DOM
	}
	if source := c.source(path); source != nil {
		place = source.Span(source.OffsetAfter(d.Pos), source.OffsetAfter(d.End))
	}
	hint := "make the code and its types agree; where the types are wrong, put `// @ts-expect-error` on the line above"
	switch {
	case d.Code == cannotFindModule:
		hint = "check the spelling, and run `npm install`: a dependency's types come with it"
	case filepath.Ext(place.Path()) == ".json":
		hint = "mend the settings; without a tsconfig.json, `neuralis types` writes one that works"
	}
	c.add(ruleTypeError.At(place, "%s (TS%d)", strings.TrimSuffix(d.Text, "."), d.Code).WithHint("%s", cmp.Or(d.innermostReason(), hint)))
}

func (d diagnostic) innermostReason() (reason string) {
	for len(d.MessageChain) > 0 {
		d = d.MessageChain[0]
		reason = strings.TrimSuffix(d.Text, ".")
	}
	return reason
}

// source returns nil for a file that cannot be read.
func (c *checker) source(path string) *diag.Source {
	if c.sources[path] == nil && filepath.IsAbs(path) {
		if text, err := c.Files.ReadReferenced(path, maxFileSize); err == nil {
			c.sources[path] = diag.NewSource(path, text)
		}
	}
	return c.sources[path]
}

var ruleTypeError = diag.Define(diag.Rule{
	ID: "code/type-error", Basis: diag.Advice, Check: diag.Error, Command: "check --types",
	Summary:     "TypeScript reports an error",
	Explanation: "A build strips types without checking them, so the mistake would show only when the code runs. The message ends in TypeScript's own code.",
	Failing:     example.WASMSource("src/lifecycle.ts", "export function init() {\n  console.log((3).toUpperCase());\n}"),
	Passing:     example.WASMSource("src/lifecycle.ts", "export function init() {\n  console.log((3).toFixed());\n}"),
})
