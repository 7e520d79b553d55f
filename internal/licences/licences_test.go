package licences

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"neuralis/internal/pinned"
	"neuralis/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestCopiesAreThoseOfTheirSources(t *testing.T) {
	if neuralis != testenv.Read(t, testenv.Root(), "LICENSE") {
		t.Error("copy LICENSE to texts/neuralis.txt")
	}
	if quickJSWASI != testenv.Read(t, testenv.NodeModule(t, pinned.Engine.Name), "LICENSE") {
		t.Errorf("copy the LICENSE of %s to texts/quickjs-wasi.txt", pinned.Engine)
	}
}

func TestParseReversesFormat(t *testing.T) {
	texts := Texts{"a: LICENSE": "\ufeffOne\r\ntwo\r\n", "b: NOTICE": "Above" + rule + "below", "c: COPYING": ""}
	want := Texts{"a: LICENSE": "One\ntwo", "b: NOTICE": "Above\n" + strings.Repeat("-", 80) + "\nbelow", "c: COPYING": ""}
	if got := Parse(string(texts.Format("It"))); !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestOfBundle(t *testing.T) {
	root := testenv.Dir(t, map[string]string{
		"p/LICENSE": "the author's", "private.txt": "private",
		"p/node_modules/a/package.json": `{"name": "a", "version": "1.0.0"}`, "p/node_modules/a/licence.md": "A", "p/node_modules/a/NOTICE": "N",
		"p/node_modules/a/attributes.js": "code", "p/node_modules/a/sub/package.json": `{"name": "a-sub"}`,
		"p/node_modules/a/node_modules/a/package.json": `{"name": "a", "version": "2.0.0"}`, "p/node_modules/a/node_modules/a/LICENSE": "A2",
		"node_modules/.pnpm/b@1/node_modules/@s/b/package.json": `{"name": "@s/b", "version": "1.0.0", "license": {"type": "ISC"}}`,
		"p/node_modules/bare/index.js":                          "",
		"p/node_modules/unused/LICENSE":                         "U",
	})
	if err := os.Symlink(filepath.Join(root, "private.txt"), filepath.Join(root, "p/node_modules/bare/LICENSE")); err != nil {
		testenv.Skip(t, err)
	}
	got := OfBundle(filepath.Join(root, "p"), []string{
		"src/a.ts", "node_modules/a/sub/index.js", "node_modules/a/node_modules/a/index.js", "node_modules/bare/index.js",
		"../node_modules/.pnpm/b@1/node_modules/@s/b/lib/b.js",
	})
	want := Texts{
		"a@1.0.0: licence.md": "A", "a@1.0.0: NOTICE": "N", "a@2.0.0: LICENSE": "A2",
		"@s/b@1.0.0: package.json": "The package has no licence file. It declares the licence ISC.",
		"bare: package.json":       "The package has no licence file, and declares no licence.",
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %q", slices.Sorted(maps.Keys(got)))
	}
}
