package project

import (
	"os"
	"sync"
	"testing"

	"neuralis/internal/kernel"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func TestRefreshesAtOnceAgreeAndTheNextWritesNothing(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{
		"package.json":                 `{"name": "p", "neuralis": {"runtime": {"type": "wasm"}}}`,
		TypesFolder + "/tools.d.ts":    "old",
		TypesFolder + "/app/host.d.ts": generatedMark,
	})
	pkg, err := kernel.Load(t.Context(), vfs.New(nil), dir, kernel.Declared)
	if err != nil {
		t.Fatal(err)
	}
	refresh := func() {
		if err := refreshTypes(t.Context(), pkg); err != nil {
			t.Error(err)
		}
	}
	var group sync.WaitGroup
	for range 4 {
		group.Go(refresh)
	}
	group.Wait()
	for _, file := range Declarations(pkg) {
		if testenv.Read(t, dir, TypesFolder+"/"+file.Path) != string(file.Data) {
			t.Errorf("%s is not up to date", file.Path)
		}
	}
	if vfs.Exists(pkg.Abs(TypesFolder + "/app/host.d.ts")) {
		t.Error("a declaration that no longer applies is left")
	}
	before, _ := os.Stat(pkg.Abs(TypesFolder + "/tools.d.ts"))
	refresh()
	if after, _ := os.Stat(pkg.Abs(TypesFolder + "/tools.d.ts")); !os.SameFile(before, after) {
		t.Error("the same content was written again")
	}
}
