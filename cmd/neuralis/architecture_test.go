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

func TestArchitectureListsEachFolderAboveItsImports(t *testing.T) {
	var table []string
	page := testenv.Read(t, testenv.Root(), "docs", "architecture.md")
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z/]+)` \\|").FindAllStringSubmatch(page, -1) {
		folder, atRoot := strings.CutPrefix(row[1], "/")
		if !atRoot {
			folder = "internal/" + folder
		}
		table = append(table, folder)
	}
	imports := importsByFolder(t)
	for position, folder := range table {
		if _, ok := imports[folder]; !ok {
			t.Errorf("the table lists %s, which holds no Go code", folder)
		}
		for _, imported := range imports[folder] {
			if slices.Contains(table[:position], imported) {
				t.Errorf("%s imports %s, which is above it", folder, imported)
			}
		}
	}
	for folder := range imports {
		if !slices.Contains(table, folder) {
			t.Errorf("the table lacks %s", folder)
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
