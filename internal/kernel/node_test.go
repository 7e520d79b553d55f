package kernel

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func TestInspectListsANodePackagesHandlers(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{
		"package.json":   `{"name": "demo", "neuralis": {"runtime": {"type": "node"}}}`,
		"src/tools/b.ts": "", "dist/src/tools/b.js": "", "dist/src/tools/a.js": "", "dist/src/lifecycle.js": "",
		"dist/src/routes/items.js": "export const pattern = 'items/:id';\nexport function GET() {}",
	})
	pkg, err := Load(t.Context(), vfs.New(nil), dir, FirstParty)
	if err != nil {
		t.Fatal(err)
	}
	view, findings := pkg.Inspect(pkg.Partial())
	if !slices.Equal(view.Handlers.Tools, []string{"dist/src/tools/a.js", "src/tools/b.ts"}) || view.Handlers.Lifecycle != "dist/src/lifecycle.js" ||
		len(view.Routes) != 1 || view.Routes[0].Pattern != "items/:id" || len(findings) > 0 {
		t.Errorf("got %+v, %+v and %+v", view.Handlers, view.Routes, findings)
	}
}

func TestFolderNameIsLimitedOnceEncoded(t *testing.T) {
	for name, refused := range map[string]bool{strings.Repeat("é", 42) + "(a)": false, strings.Repeat("é", 42) + " a": true} {
		root := testenv.Dir(t, map[string]string{"_packages/" + name + "/package.json": `{"name": "demo", "neuralis": {}}`})
		pkg, err := Load(t.Context(), vfs.New(nil), filepath.Join(root, DropFolder, name), Untrusted)
		if err != nil || pkg.Findings.HasErrors() != refused {
			t.Errorf("%s: %v, %+v", name, err, pkg.Findings)
		}
	}
}
