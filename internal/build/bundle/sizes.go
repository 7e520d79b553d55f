package bundle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"neuralis/internal/build/layer"
	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/jsast"
	"neuralis/internal/vfs"
)

// Sizes says what a program's script is made of. Each list has the largest first.
type Sizes struct {
	Dependencies []SizedPart `json:"dependencies"`
	Files        []SizedPart `json:"files"`
	Globals      []SizedPart `json:"globals"`
	// Other is the bytes of the entry, the SDK and the bundler's helpers and comments.
	Other int `json:"otherBytes"`
	Total int `json:"scriptBytes"`
}

// A SizedPart is a dependency, a file of the author's, or a feature of the runtime layer.
type SizedPart struct {
	Name  string `json:"name"`
	Bytes int    `json:"bytes"`
	// Chain is the shortest way to it from a handler: each file that imports the next, as "path:line" if it is the author's.
	// For a global, it ends at the code that has Use.
	Chain  []string    `json:"chain"`
	Use    string      `json:"use,omitzero"`    // the name that reaches a global
	Reason string      `json:"reason,omitzero"` // why a global is there that no name reaches
	Files  []SizedPart `json:"files,omitzero"`  // of a dependency
}

// Sizes measures Script.
func (p *Program) Sizes(ctx context.Context) (Sizes, error) {
	graph := p.origins().metafile
	if graph.Inputs == nil {
		return Sizes{}, errors.New("a file changed during the build; run it again")
	}
	script, err := p.Script(ctx)
	if err != nil {
		return Sizes{}, err
	}
	chains := newChains(graph, bundler.NewReporter(p.files, p.dir))
	sizes := Sizes{Dependencies: []SizedPart{}, Files: []SizedPart{}, Total: len(script), Other: len(script)}
	bytesOf, byFolder := graph.Sizes(), map[string]*SizedPart{}
	for _, file := range chains.order {
		part := SizedPart{Name: file, Bytes: bytesOf[file]}
		name := bundler.DependencyOf(file)
		if name == "" || isOwnFile(file) {
			if (section{name: file}).isAuthors() && file != entryName && part.Bytes > 0 {
				part.Chain = chains.to(file)
				sizes.Files = append(sizes.Files, part)
			}
			continue
		}
		// Two installed versions of one package are two parts.
		folder := file[:strings.LastIndex(file, "node_modules/")] + "node_modules/" + name + "/"
		if byFolder[folder] == nil {
			byFolder[folder] = &SizedPart{Name: name, Chain: chains.to(file)}
		}
		if dependency := byFolder[folder]; part.Bytes > 0 {
			part.Name, part.Chain = strings.TrimPrefix(file, folder), chains.to(file)
			dependency.Bytes, dependency.Files = dependency.Bytes+part.Bytes, append(dependency.Files, part)
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		if dependency := byFolder[folder]; dependency.Bytes > 0 {
			sortParts(dependency.Files)
			sizes.Dependencies = append(sizes.Dependencies, *dependency)
		}
	}
	sizes.Globals, err = p.addedGlobals(ctx, chains)
	for _, parts := range [][]SizedPart{sizes.Dependencies, sizes.Files, sizes.Globals} {
		sortParts(parts)
		for _, part := range parts {
			sizes.Other -= part.Bytes
		}
	}
	return sizes, err
}

func sortParts(parts []SizedPart) {
	slices.SortStableFunc(parts, func(a, b SizedPart) int { return cmp.Compare(b.Bytes, a.Bytes) })
}

func (p *Program) addedGlobals(ctx context.Context, chains chains) ([]SizedPart, error) {
	// The author's own use of a name is the one to show.
	sections := slices.Concat(
		slices.DeleteFunc(slices.Clone(p.sections), func(s section) bool { return !s.isAuthors() }),
		slices.DeleteFunc(slices.Clone(p.sections), section.isAuthors))
	texts := make([][]byte, len(sections))
	for i, file := range sections {
		texts[i] = p.text[file.start:file.end]
	}
	shares, err := layer.Explain(ctx, p.outline(ctx, p.cuts()).stages(), texts)
	inputs, rename := map[string]string{}, portableNames(vfs.RealPath(p.dir))
	for _, file := range slices.Backward(chains.order) {
		inputs[rename(file)] = file
	}
	parts := make([]SizedPart, len(shares))
	for i, share := range shares {
		part := SizedPart{Name: share.Name, Bytes: share.Bytes, Use: share.Use, Reason: share.Reason, Chain: []string{}}
		if share.IsModule {
			part.Use = "node:" + share.Use
		}
		if share.File >= 0 {
			file := inputs[sections[share.File].name]
			if part.Chain = chains.to(file); file != "" && !isOwnFile(file) {
				part.Chain = append(part.Chain, file+p.lineOfUse(sections[share.File], share.Use))
			} else if !share.IsModule {
				part.Chain = append(part.Chain, "the SDK")
			}
		}
		parts[i] = part
	}
	return parts, err
}

// lineOfUse returns ":" and the line of the source at which a file first spells a use, or "".
func (p *Program) lineOfUse(file section, use string) string {
	name := use[strings.LastIndex(use, ".")+1:]
	for token := range jsast.Tokens(p.text[file.start:file.end]) {
		if name != "" && (string(token.Text) == name || jsast.IsQuoted(token.Text) && jsast.Unquote(token.Text) == name) {
			if origin, ok := p.originOf(FrameAt(p.text, file.start+token.Start)); ok {
				return fmt.Sprint(":", origin.Line)
			}
		}
	}
	return ""
}

// chains has the shortest way from the entry to each file.
type chains struct {
	order []string // the nearest first
	steps map[string]step
}

type step struct{ importer, shown string }

func newChains(graph bundler.Metafile, reporter *bundler.Reporter) chains {
	c := chains{[]string{entryName}, map[string]step{entryName: {}}}
	for i := 0; i < len(c.order); i++ {
		importer := c.order[i]
		for _, imported := range graph.Inputs[importer].Imports {
			if _, seen := c.steps[imported.Path]; seen {
				continue
			}
			shown := importer
			if !isOwnFile(importer) && !bundler.IsDependency(importer) {
				if place, found := reporter.PlaceOfImport(importer, imported.Original); found {
					shown = fmt.Sprint(importer, ":", lineOf(place))
				}
			}
			c.order, c.steps[imported.Path] = append(c.order, imported.Path), step{importer, shown}
		}
	}
	return c
}

func lineOf(place diag.Place) int {
	start, _ := place.Range()
	return start.Line
}

func (c chains) to(file string) []string {
	chain := []string{}
	for at := c.steps[file]; at.importer != ""; at = c.steps[at.importer] {
		if !isOwnFile(at.importer) {
			chain = append(chain, at.shown)
		}
	}
	slices.Reverse(chain)
	return chain
}
