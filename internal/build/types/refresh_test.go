package types

import (
	"os"
	"sync"
	"testing"

	"neuralis/internal/files/fspath"
	"neuralis/internal/files/vfs"
	"neuralis/internal/kernel"
	"neuralis/internal/testenv"
)

func TestRefreshesAtOnceAgreeAndTheNextWritesNothing(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{
		"package.json":            `{"name": "p", "neuralis": {"runtime": {"type": "wasm"}}}`,
		Folder + "/tools.d.ts":    "old",
		Folder + "/app/host.d.ts": generatedMark,
	})
	pkg, err := kernel.Load(t.Context(), vfs.New(nil), dir, kernel.Declared)
	if err != nil {
		t.Fatal(err)
	}
	refresh := func() {
		if err := Refresh(pkg); err != nil {
			t.Error(err)
		}
	}
	var group sync.WaitGroup
	for range 4 {
		group.Go(refresh)
	}
	group.Wait()
	for _, file := range Declarations(pkg) {
		if testenv.Read(t, dir, Folder+"/"+file.Path) != string(file.Data) {
			t.Errorf("%s is not up to date", file.Path)
		}
	}
	if fspath.Exists(pkg.Abs(Folder + "/app/host.d.ts")) {
		t.Error("a declaration that no longer applies is left")
	}
	before, _ := os.Stat(pkg.Abs(Folder + "/tools.d.ts"))
	refresh()
	if after, _ := os.Stat(pkg.Abs(Folder + "/tools.d.ts")); !os.SameFile(before, after) {
		t.Error("the same content was written again")
	}
}
