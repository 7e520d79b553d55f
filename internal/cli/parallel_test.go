package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/hostkit"
	"neuralis/internal/testenv"
)

// Each command gets only relative paths, so it fails or writes elsewhere if it takes the process's folder or another's kernel.
func TestCommandsRunInParallelInTheirOwnFolders(t *testing.T) {
	t.Parallel()
	start, _ := os.Getwd()
	kernel := os.Getenv(hostkit.Variable)
	t.Cleanup(func() {
		if now, _ := os.Getwd(); now != start || os.Getenv(hostkit.Variable) != kernel {
			t.Errorf("the process is now in %s, with the kernel %q", now, os.Getenv(hostkit.Variable))
		}
	})
	for _, id := range []string{"one", "two", "three"} {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			dir := testenv.Dir(t, map[string]string{
				"icons.txt": "box", "overrides.json": `{"schema_version": 1}`, "args.json": "[",
				"draft.json": `{"stages": [{"id": "a", "config": {"tools": ["capability:gone"]}}]}`,
			})
			for _, step := range []struct {
				command string
				status  int
				prints  string
			}{
				{"init ID --template skill", 0, "started ID in ID,"},
				{"init ID --template skill", 2, "never overwrites"},
				{"validate", 0, "  ID: ID loads"},
				{"validate ID --kernel no-ID", 2, `error: "no-ID" is not the folder of`},
				{"check ID --icons icons.txt --config overrides.json --against ID", 0, "was compared with"},
				{"run tool a --args @args.json", 2, "--args is not JSON at 1:"},
				{"keygen -o k", 0, "wrote k.key"},
				{"keygen -o k", 2, "error: k.key already exists"},
				{"pack ID --key k.key -o out/a.tgz", 0, "into out/a.tgz:"},
				{"verify out/a.tgz --key k.pub --extract copy", 0, "extracted to copy"},
				{"deploy copy --to site", 0, "to " + filepath.Join("site", id) + ":"},
				{"deploy copy --to .", 2, `error: "ID" already exists`},
				{"-C DIR/ID init ../k.pub", 2, "error: " + filepath.FromSlash("../k.pub") + " is a file"},
				{"compile gone.js", 2, "error: open gone.js:"},
				{"capability init cap --slug ID", 0, "  cap/capability.json"},
				{"capability publish cap --registry reg", 0, "published ID"},
				{"capability export ID --registry reg --key k.key", 0, "to ID.tgz"},
				{"capability import ID.tgz --registry other --key k.pub --yes", 0, "imported ID"},
				{"capability checkout ID again --registry other", 0, "  again/capability.json"},
				{"capability diff ID again --registry reg", 0, "no changes"},
				{"capability expand draft.json --registry reg", 1, "is not in the registry reg"},
			} {
				var out strings.Builder
				args := []string{"neuralis", "-C", dir}
				for word := range strings.FieldsSeq(step.command) {
					args = append(args, strings.NewReplacer("DIR", dir, "ID", id).Replace(word))
				}
				status := Run(t.Context(), args, strings.NewReader(""), &out, &out)
				if status != step.status || !strings.Contains(out.String(), strings.ReplaceAll(step.prints, "ID", id)) || strings.Contains(out.String(), dir) {
					t.Fatalf("%s exits with %d, and prints:\n%s", step.command, status, &out)
				}
			}
		})
	}
}
