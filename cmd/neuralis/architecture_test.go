package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"neuralis/internal/testenv"
)

func TestArchitectureListsEachPackageAboveItsImports(t *testing.T) {
	_, layers, _ := strings.Cut(testenv.Read(t, testenv.Root(), "docs", "architecture.md"), "| Layer |")
	layers, elsewhere, _ := strings.Cut(layers, "| Elsewhere |")
	imports := importsByFolder(t)
	depth := map[string]int{}
	for i, row := range strings.Split(layers, "\n") {
		for _, name := range regexp.MustCompile("`([a-z/]+)`").FindAllStringSubmatch(row, -1) {
			if _, isPackage := imports["internal/"+name[1]]; isPackage {
				depth["internal/"+name[1]] = i
			}
		}
	}
	for folder, imported := range imports {
		if _, listed := depth[folder]; !listed {
			if !strings.Contains(elsewhere, "`"+folder+"`") && !strings.Contains(elsewhere, "`"+path.Dir(folder)+"`") {
				t.Errorf("the page lacks %s", folder)
			}
			continue
		}
		for _, other := range imported {
			if at, listed := depth[other]; listed && at < depth[folder] {
				t.Errorf("%s imports %s, which is in a layer above it", folder, other)
			}
		}
	}
}

// importsByFolder gives the project's folders that each one imports, on any platform. Tests do not count.
func importsByFolder(t *testing.T) map[string][]string {
	imports := map[string][]string{}
	testenv.Must(t, fs.WalkDir(os.DirFS(testenv.Root()), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" || entry.Name() == "testdata"):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(testenv.Root(), name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		own := imports[path.Dir(name)]
		for _, spec := range file.Imports {
			if folder, ok := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "neuralis/"); ok && !slices.Contains(own, folder) {
				own = append(own, folder)
			}
		}
		imports[path.Dir(name)] = own
		return nil
	}))
	return imports
}
