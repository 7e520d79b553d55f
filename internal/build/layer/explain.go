package layer

import (
	"context"
	"slices"

	"neuralis/guest"
	"neuralis/internal/bundler"
)

// A Share is one feature of a bundle's layer, with its size and the reason that it is there.
type Share struct {
	Name  string
	Bytes int // with the code that it is the first to need
	// Use is the global, member or module that reaches it, as in Feature. File is the index of the first file that has it, or -1.
	Use      string
	IsModule bool
	File     int
	Reason   string // set if Use is not
}

// Explain lists the features that For gives the stages. The files are the same code, cut up by where it came from.
func Explain(ctx context.Context, stages, files [][]byte) ([]Share, error) {
	t := table(Features)
	reached := t.reachedBy(ctx, stages...)
	made, err := t.withBasics(ctx, guest.FS, reached)
	if err != nil {
		return nil, err
	}
	features, graph := made.features, bundler.ParseMetafile(made.metafile)
	inStages, inFiles := t.mentionsInEach(stages), t.mentionsInEach(files)
	sizes := graph.Sizes()
	shares := make([]Share, len(features))
	for i, feature := range features {
		share := Share{Name: feature.Name, Bytes: takeSizes(graph, installNamespace+":/"+feature.Name, sizes, map[string]bool{}), File: -1}
		needer := slices.IndexFunc(features, func(f Feature) bool { return slices.Contains(f.Needs, feature.Name) })
		if slices.Contains(reached, feature.Name) && !feature.Always {
			share.Use, share.IsModule = feature.useIn(inStages...)
			for j, found := range inFiles {
				if use, isModule := feature.useIn(found); use != "" && share.Use != "" {
					share.Use, share.IsModule, share.File = use, isModule, j
					break
				}
			}
		}
		switch {
		case share.Use != "":
		case feature.Always:
			share.Reason = "in every module"
		case needer >= 0:
			share.Reason = "needed by " + features[needer].Name
		case slices.Contains(reached, feature.Name):
			share.Reason = "for eval, Function or globalThis[name]"
			share.File = slices.IndexFunc(inFiles, func(m mentions) bool { return m.AnyGlobal })
		default:
			share.Reason = "used by other added globals"
		}
		shares[i] = share
	}
	return shares, nil
}

func (t table) mentionsInEach(scripts [][]byte) (found []mentions) {
	for _, script := range scripts {
		found = append(found, t.mentionsIn(script))
	}
	return found
}

// useIn returns the first of the feature's names that the code mentions, or "".
func (f Feature) useIn(found ...mentions) (use string, isModule bool) {
	for _, module := range f.Modules {
		if slices.ContainsFunc(found, func(m mentions) bool { return m.Modules[module] }) {
			return module, true
		}
	}
	for _, use := range slices.Concat(f.Globals, f.Uses) {
		if isUsedIn(found, use) {
			return use, false
		}
	}
	return "", false
}

// takeSizes adds up a file and all that it imports, and removes them from sizes, so that none counts twice.
func takeSizes(graph bundler.Metafile, file string, sizes map[string]int, seen map[string]bool) int {
	total := sizes[file]
	delete(sizes, file)
	seen[file] = true
	for _, imported := range graph.Inputs[file].Imports {
		if !seen[imported.Path] {
			total += takeSizes(graph, imported.Path, sizes, seen)
		}
	}
	return total
}
