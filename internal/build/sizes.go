package build

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/build/bundle"
	"neuralis/internal/compiler/wasm"
	"neuralis/internal/diag"
)

// A SizeReport says what a module is made of. The module holds its script as the engine's memory after loading,
// which cannot be divided by origin, so the parts count bytes of JavaScript.
type SizeReport struct {
	EngineBytes int `json:"engineBytes"` // the module's WebAssembly code
	MemoryBytes int `json:"memoryBytes"` // the rest: the loaded script, the engine's own data, and the licences
	// HostModuleBytes is about how large the module is that a host builds.
	HostModuleBytes int `json:"hostModuleBytes"`
	bundle.Sizes
	Advice []Advice `json:"advice"`
}

// MeasureSizes sets Sizes, if there is a module.
func (r *Result) MeasureSizes(ctx context.Context) error {
	if r.Module == nil {
		return nil
	}
	sizes, err := r.program.Sizes(ctx)
	if err != nil {
		return err
	}
	shipped, err := r.program.Shipped(ctx)
	if err != nil {
		return err
	}
	r.estimateHostSize(shipped)
	r.Sizes = &SizeReport{HostModuleBytes: r.HostBytes, Sizes: sizes, Advice: adviceOn(sizes.Dependencies)}
	_, code, err := wasm.DecodeMemory(r.Module)
	for _, section := range code {
		r.Sizes.EngineBytes += len(section)
	}
	r.Sizes.MemoryBytes = len(r.Module) - r.Sizes.EngineBytes
	return err
}

// shownParts is how many parts of one kind the text lists. JSON has them all.
const shownParts = 15

func (s *SizeReport) lines() []string {
	size := func(bytes int) string { return diag.Size(int64(bytes)) }
	row := func(bytes int, text string) string { return fmt.Sprintf("%11s  %s", size(bytes), diag.Printable(text)) }
	lines := []string{fmt.Sprintf("The engine's code is %s, and its memory %s once it has loaded %s of JavaScript:", size(s.EngineBytes), size(s.MemoryBytes), size(s.Total))}
	list := func(title string, parts []bundle.SizedPart) {
		if len(parts) > 0 {
			lines = append(lines, title)
		}
		rest := 0
		for i, part := range parts {
			if i < shownParts {
				lines = append(lines, row(part.Bytes, part.Name+origin(part)))
			} else {
				rest += part.Bytes
			}
		}
		if len(parts) > shownParts {
			lines = append(lines, row(rest, fmt.Sprintf("%d more, which --format json lists", len(parts)-shownParts)))
		}
	}
	list("Dependencies", s.Dependencies)
	list("Source files", s.Files)
	list("Added globals", s.Globals)
	lines = append(lines, "Other", row(s.Other, "the SDK, and the bundler's helpers and comments"), DescribeHostModule(s.HostModuleBytes))
	for _, advice := range s.Advice {
		lines = append(lines, fmt.Sprintf("Advice on %s, at %s: %s. That took %s off our sample.", advice.Dependency, diag.Printable(advice.At), advice.Text, size(advice.SampleSaving)))
	}
	return lines
}

func origin(part bundle.SizedPart) string {
	var words []string
	if why := part.Reason + part.Use; why != "" && why != part.Name {
		words = append(words, why)
	}
	if len(part.Chain) > 0 {
		words = append(words, "from "+strings.Join(part.Chain, " > "))
	}
	if len(words) == 0 {
		return ""
	}
	return " (" + strings.Join(words, ", ") + ")"
}

// Advice names a cheaper way to import a dependency.
type Advice struct {
	Dependency string `json:"dependency"`
	At         string `json:"at"` // the author's import, as "path:line"
	Text       string `json:"text"`
	// SampleSaving is the bytes by which a local module shrank, whose one tool calls groupBy or parses a z.object.
	SampleSaving int `json:"sampleSavingBytes"`
}

// cheaperImports were measured with zod 4.6.7 and lodash 4.18.1. The sign is a file that only the costly import brings in.
var cheaperImports = []struct {
	dependency, sign, text string
	saving                 int
}{
	{"zod", "v4/locales/index.js", "write `import * as z`, since `import { z }` and the default import bring in all of zod, with every locale", 964 << 10},
	{"zod", "v4/classic/schemas.js", "`import * as z from \"zod/mini\"` is smaller than any import of \"zod\", and has functions in place of most methods", 390 << 10},
	{"lodash", "lodash.js", `import functions by name from "lodash-es"`, 202 << 10},
	{"lodash-es", "lodash.default.js", "import functions by name, since the default import brings in them all", 132 << 10},
}

func adviceOn(dependencies []bundle.SizedPart) []Advice {
	advice := []Advice{}
	for _, dependency := range dependencies {
		if len(dependency.Chain) == 0 {
			continue
		}
		at := dependency.Chain[len(dependency.Chain)-1]
		if strings.Contains(at, "node_modules/") {
			continue // the import is not the author's to change
		}
		for _, known := range cheaperImports {
			if known.dependency == dependency.Name && slices.ContainsFunc(dependency.Files, func(file bundle.SizedPart) bool { return file.Name == known.sign }) {
				advice = append(advice, Advice{dependency.Name, at, known.text, known.saving})
			}
		}
	}
	return advice
}
