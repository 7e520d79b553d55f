package bundle

import (
	"context"
	"io/fs"
	"math"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/vfs"
)

// testModule is the name under which a test file imports guest/pdk/test.ts.
const testModule = ownNamespace + ":test"

// TestFiles lists the *.test.ts files of the package in dir that import neuralis:test, by their paths within it.
func TestFiles(files *vfs.Files, dir string) []string {
	return testFilesBelow(files, dir, "")
}

func testFilesBelow(files *vfs.Files, dir, folder string) (found []string) {
	entries, _ := files.ReadDir(filepath.Join(dir, folder)) // a folder that cannot be listed has no test that could run
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		switch full := filepath.Join(dir, name); {
		case strings.HasPrefix(entry.Name(), "."), entry.Name() == "node_modules", name == "dist":
		case entry.Type() == fs.ModeDir:
			if !kernel.HasManifest(files, full) {
				found = append(found, testFilesBelow(files, dir, name)...)
			}
		case strings.HasSuffix(name, ".test.ts"):
			if text, err := files.ReadFile(full, math.MaxInt32); err == nil && importsTestModule(text) {
				found = append(found, name)
			}
		}
	}
	return found
}

// importsTestModule is also true for a file that names the module and does not parse, so that its error is shown.
func importsTestModule(text string) bool {
	if !strings.Contains(text, testModule) {
		return false
	}
	var imported atomic.Bool
	result := api.Build(api.BuildOptions{
		Stdin: &api.StdinOptions{Contents: text, Loader: api.LoaderTS}, Bundle: true, Format: api.FormatESModule,
		TsconfigRaw: `{"compilerOptions": {"verbatimModuleSyntax": true}}`, // keeps an import that is not used
		Plugins: []api.Plugin{{Name: "imports", Setup: func(build api.PluginBuild) {
			build.OnResolve(api.OnResolveOptions{Filter: "^"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
				imported.CompareAndSwap(false, args.Path == testModule)
				return api.OnResolveResult{External: true}, nil
			})
		}}},
	})
	return imported.Load() || len(result.Errors) > 0
}

// NewTest bundles one of TestFiles with the dispatcher that runs its tests. The only error is the context's.
func NewTest(ctx context.Context, files *vfs.Files, dir, file string) (*Program, error) {
	// The file is exported because "sideEffects": false would drop a bare import.
	text := `export { handleRoute, handleTool } from "neuralis:test-runner.ts";` + "\nexport * as file from " + document.QuoteJSON("./"+file) + ";"
	return fromEntry(ctx, files, dir, entry{text: text, fileByLine: map[int]string{2: file}, isTest: true}, Options{SourceMap: true})
}

// IsTest reports whether the program comes from NewTest.
func (p *Program) IsTest() bool { return p.entry.isTest }

func (e entry) resolveTestModule() api.OnResolveResult {
	if e.isTest {
		return api.OnResolveResult{Path: "test.ts", Namespace: ownNamespace}
	}
	return api.OnResolveResult{Errors: []api.Message{{
		Text:   diag.Quote(testModule) + " exists only for tests, and a handler reaches this import",
		Notes:  []api.Note{{Text: "import it in a *.test.ts file, and in what only such files import"}},
		Detail: bundler.RuleBuildUnresolvedImport,
	}}}
}
