package scaffold

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"neuralis/internal/project"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

// The builds and the `types` here loaded the package before the last tool was added, as a running `dev` may have.
func TestOtherWritersOfTypesNeverUndoAnAdd(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"package.json": `{"name": "p", "neuralis": {"runtime": {"type": "wasm"}}}`})
	for i := range 3 {
		var loaded [2]*project.Package
		for j := range loaded {
			var err error
			loaded[j], err = project.Load(t.Context(), vfs.New(nil), dir, project.Options{})
			testenv.Must(t, err)
		}
		types := func() {
			if _, err := WriteEditorFiles(t.Context(), loaded[0].Package); err != nil {
				t.Error(err)
			}
		}
		name := fmt.Sprint("tool", i)
		var others sync.WaitGroup
		others.Go(types)
		others.Go(types)
		others.Go(func() { loaded[0].RefreshTypes(t.Context()) })
		add(t, dir, Part{Kind: "tool", Name: name})
		others.Wait()
		for _, late := range []func(){func() { loaded[1].RefreshTypes(t.Context()) }, types} {
			if late(); !strings.Contains(testenv.Read(t, dir, project.TypesFolder+"/tools.d.ts"), name) {
				t.Fatalf("the types have lost %s", name)
			}
		}
	}
}
