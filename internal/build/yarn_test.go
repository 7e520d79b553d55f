package build_test

import (
	"archive/zip"
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/build/bundle"
	"neuralis/internal/bundler"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/licences"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func zipOf(t *testing.T, tree files) string {
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for name, text := range tree {
		file, err := archive.Create(name)
		testenv.Must(t, err)
		_, err = file.Write([]byte(text))
		testenv.Must(t, err)
	}
	testenv.Must(t, archive.Close())
	return out.String()
}

// The layout is Yarn 4's: a cache outside the project, and virtual paths for the packages that have peers.
func TestDependenciesUnderPlugNPlay(t *testing.T) {
	root := testenv.Dir(t, files{
		"cache/twice.zip": zipOf(t, files{
			"node_modules/twice/package.json": `{"name": "twice", "version": "1.0.0"}`, "node_modules/twice/license": "Twice's terms",
			"node_modules/twice/index.js": `module.exports = (n) => n * require("./factor.json");`, "node_modules/twice/factor.json": "2",
			"node_modules/twice/.npmrc": "private",
		}),
		"backup.zip": zipOf(t, files{"notes.txt": "private"}), "notes.txt": "private", ".tool/config.js": `export default "private";`,
		"p/package.json": `{"name": "p"}`, "p/.env": "private", "p/node_modules/.keep": "", "p/lib/index.ts": "export default 21;",
		"p/.pnp.cjs": "const RAW_RUNTIME_STATE =\n'" + strings.ReplaceAll(`{"packageRegistryData": [
			["p", [["workspace:.", {"packageLocation": "./", "packageDependencies": [["double", ["twice", "virtual:a"]], ["lib", "virtual:b"], ["peer", null]]}]]],
			["lib", [["virtual:b", {"packageLocation": "./.yarn/__virtual__/lib-b/1/lib/", "packageDependencies": []}]]],
			["twice", [["virtual:a", {"packageLocation": "./.yarn/__virtual__/twice-a/2/cache/twice.zip/node_modules/twice/", "packageDependencies": []}]]]
		]}`, "\n", "\\\n") + "';\nfunction $$SETUP_STATE(hydrateRuntimeState) { return hydrateRuntimeState(JSON.parse(RAW_RUNTIME_STATE)); }",
	})
	dir := filepath.Join(root, "p")
	bundleOf := func(code string) *bundle.Program {
		testenv.Write(t, dir, files{"src/tools/a.ts": code})
		program, err := bundle.New(t.Context(), vfs.New(nil), dir, routes.Handlers{Tools: []string{"src/tools/a.ts"}}, bundle.Options{})
		testenv.Must(t, err)
		return program
	}

	program := bundleOf(`import double from "double"; import n from "lib"; export default () => double(n);`)
	if source := string(program.Source); !strings.Contains(source, "// node_modules/twice/factor.json") || strings.Contains(source, "twice.zip") {
		t.Fatalf("%v\n%s", program.Findings, source)
	}
	if program.Licences()["twice@1.0.0: license"] != "Twice's terms" {
		t.Errorf("the licences are %q", program.Licences())
	}
	for _, imported := range program.Imports() {
		if strings.Contains(imported.Name, "__virtual__") {
			t.Errorf("pack would judge %s by Yarn's ignored folder", imported.Name)
		}
	}
	folder := bundler.Installed(dir, "double")
	if texts := licences.OfBundle(dir, []string{filepath.ToSlash(folder) + "/index.js"}); texts["twice@1.0.0: license"] == "" || bundler.Installed(dir, "peer") != "" {
		t.Errorf("double is installed in %q, with the licences %q", folder, texts)
	}

	for _, specifier := range []string{
		`"double/.npmrc" with { type: "text" }`, `"../../../backup.zip/notes.txt"`, `"../../.yarn/__virtual__/a/1/.env" with { type: "text" }`,
		`"../../node_modules/__virtual__/a/2/notes.txt"`, `"../../node_modules/__virtual__/a/2/.tool/config.js"`,
	} {
		program := bundleOf("import text from " + specifier + "; export default () => text;")
		if len(program.Findings) != 1 || !strings.Contains(program.Findings[0].Message, "is not read") {
			t.Errorf("%s gives %v", specifier, program.Findings)
		}
	}
}
