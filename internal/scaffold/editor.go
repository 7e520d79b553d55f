package scaffold

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/kernel"
	"neuralis/internal/openapi/generate"
	"neuralis/internal/project"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
)

// SchemasFolder is where the JSON Schemas lie within a package.
const SchemasFolder = ".neuralis/schemas"

// Changes is what a command did to the user's own files, and what it has to say.
type Changes struct {
	Created, Edited []string // relative to the package
	Notes           []string
	API             generate.Report
}

// WriteEditorFiles makes the generated folders anew, and a tsconfig.json for code that has none.
func WriteEditorFiles(ctx context.Context, pkg *kernel.Package) (changes Changes, err error) {
	err = project.WithEditorFiles(ctx, pkg, func(current *kernel.Package) (err error) {
		changes, err = writeEditorFiles(current)
		return err
	})
	return changes, err
}

func writeEditorFiles(pkg *kernel.Package) (Changes, error) {
	var schemas []safewrite.File
	for name, schema := range Schemas() {
		schemas = append(schemas, safewrite.File{Path: name + ".json", Data: schema})
	}
	if err := cmp.Or(replaceFolder(pkg, SchemasFolder, schemas), replaceFolder(pkg, project.TypesFolder, project.Declarations(pkg))); err != nil {
		return Changes{}, err
	}
	var changes Changes
	for _, config := range tsconfigs(pkg) {
		existing, err := readIfRegular(pkg.Abs(config.Path))
		switch {
		case errors.Is(err, fs.ErrNotExist):
			if _, err := safewrite.CreateAll(pkg.Dir, []safewrite.File{config.File}); err != nil {
				return changes, err
			}
			changes.Created = append(changes.Created, config.Path)
		case existing == string(appConfig(config.Path, "").Data) && existing != string(config.Data):
			// It is ours, from when the package had only browser code.
			if err := safewrite.WriteWithin(pkg.Dir, pkg.Abs(config.Path), config.Data, config.Mode()); err != nil {
				return changes, err
			}
			changes.Edited = append(changes.Edited, config.Path)
		case !strings.Contains(existing, config.include):
			changes.Notes = append(changes.Notes, fmt.Sprintf(`add %q to "include" in %s, for the editor and tsc to see the types%s`, config.include, config.Path, config.caveat))
		}
	}
	return changes, nil
}

// hasEditorFiles reports whether WriteEditorFiles has run to its end.
func hasEditorFiles(pkg *kernel.Package) bool {
	return pkg.Files.Exists(pkg.Abs(project.TypesFolder)) &&
		!slices.ContainsFunc(tsconfigs(pkg), func(config tsconfig) bool { return !pkg.Files.Exists(pkg.Abs(config.Path)) })
}

type tsconfig struct {
	safewrite.File
	include string // what brings in our declarations
	caveat  string // what else an author's own file needs
}

// tsconfigs keeps the sandbox's code and the browser's apart, since they have different globals.
func tsconfigs(pkg *kernel.Package) []tsconfig {
	var configs []tsconfig
	appPath, appToRoot := "tsconfig.json", ""
	if pkg.Runtime.Type == kernel.WASM {
		configs = append(configs, tsconfig{filled("tsconfig.json", "editor/tsconfig.guest.json"), project.TypesFolder + "/*.d.ts",
			`; set "lib" to ["ES2023"] and "types" to [], since the sandbox has no DOM and no Node`})
		appPath, appToRoot = "app/tsconfig.json", "../"
	}
	if pkg.AppModule != nil {
		configs = append(configs, tsconfig{appConfig(appPath, appToRoot), appToRoot + project.TypesFolder + "/app/*.d.ts", ""})
	}
	return configs
}

func appConfig(path, toRoot string) safewrite.File {
	return filled(path, "editor/tsconfig.app.json", "__ROOT__", toRoot)
}

func readIfRegular(path string) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", cmp.Or(err, fmt.Errorf("%s is not an ordinary file", path))
	}
	data, err := os.ReadFile(path)
	return string(data), err
}

// replaceFolder swaps in a generated folder. No link may turn the removal of the old one on a folder outside the package.
func replaceFolder(pkg *kernel.Package, folder string, files []safewrite.File) error {
	target := pkg.Abs(folder)
	err := vfs.CheckStaysIn(pkg.Dir, filepath.Dir(target))
	if err == nil {
		err = safewrite.ReplaceFolder(context.Background(), target, safewrite.TempName(target), files, safewrite.Disposable)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", folder, err)
	}
	return nil
}
