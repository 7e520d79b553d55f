package preview

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"neuralis/internal/build/ui"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func TestClassesComeFromTheFilesThatTheHostScans(t *testing.T) {
	const wanted = "h-64 hover:bg-white/10 -mt-0.5 p-2! [&>svg]:size-4 before:content-['a_b'] text-(--w-text) @md:grid-cols-[1fr_auto]"
	dir := testenv.Dir(t, map[string]string{
		"a/app/deep/View.tsx": "\ufeff<p className=\"" + wanted + "\" style={{ color: 'var(--color-red-500)' }} />\r\n",
		"a/app/look.ts":       "clsx([\"m-1\"], { flex: on }, `m-2 ${on ? 'm-3' : ''} m-4`)",
		"a/app/old.js":        `"no-1"`, "a/app/View.test.tsx": `"no-2"`, "a/app/__tests__/a.ts": `"no-3"`,
		"a/src/a.ts": `"no-4"`, "a/dist/app/host.js": `"no-5"`,
		"b/dist/app/chunks/c.js": `{className:"m-5"}`,
	})
	got := classesOf(vfs.New(nil), []ui.Module{{Dir: filepath.Join(dir, "a")}, {Dir: filepath.Join(dir, "b")}})
	for class := range strings.FieldsSeq(wanted + " --color-red-500 flex m-1 m-2 m-3 m-4 m-5") {
		if !slices.Contains(got, class) {
			t.Errorf("%s is not among %q", class, got)
		}
	}
	if slices.ContainsFunc(got, func(class string) bool { return strings.HasPrefix(class, "no-") }) {
		t.Errorf("a file that the host leaves out was scanned: %q", got)
	}
}
