package hostkit

import (
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func FuzzAKernelGivesAnAnswerOrOneNote(f *testing.F) {
	const sound = `export const SHARED_MODULE_GLOBAL_KEY = "k", UI_MODULE_HOST_API_VERSION = 2;`
	f.Add(`{"./client/shared-modules": {"import": "./`+SharedModulesFile+`"}}`, sound)
	f.Add(`{"./client/shared-modules": "../../outside.js"}`, `throw "\x1b[2J\n"`)
	f.Add(`null`, sound+`JSON.stringify = () => "{}";`)
	f.Add(`[]`, `import "node:fs";`)
	dir := f.TempDir()
	cacheDir := f.TempDir()
	f.Fuzz(func(t *testing.T, exports, code string) {
		files := vfs.New(vfs.Overlay{
			filepath.Join(dir, "package.json"):    `{"name": "` + Name + `", "exports": ` + exports + `}`,
			filepath.Join(dir, SharedModulesFile): code,
		})
		kit, _ := Find(WithFolder(t.Context(), dir), files, dir)
		reader := kit.Facts(files)
		if reader == nil {
			t.Skip()
		}
		if file := reader.locate(leaf{subpath: "./client/shared-modules", file: SharedModulesFile}); !filepath.IsLocal(file) {
			t.Fatalf("%s lies outside the kernel", file)
		}
		ui, findings := reader.UI(testenv.WithCache(t, cacheDir)), reader.Findings()
		if len(findings) > 0 && (ui != UIFacts{} || strings.ContainsAny(findings[0].Message, "\x1b\n")) {
			t.Fatalf("%+v comes with the note %q", ui, findings[0].Message)
		}
		if code == sound && len(findings) == 0 && ui != (UIFacts{"k", 2}) {
			t.Fatalf("the answer is %+v", ui)
		}
	})
}
