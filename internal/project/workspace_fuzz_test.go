package project

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"neuralis/internal/diag"
	"neuralis/internal/vfs"
)

func FuzzPatterns(f *testing.F) {
	for _, seed := range []string{"packages:\n  - 'packages/*'\n  - '!**/test/**'\n", "x: &a [a, './b/{c,d}/']\npackages: *a\n", "packages: [1, ~, 'a\\b']", "packages: a"} {
		f.Add(seed)
	}
	root := f.TempDir()
	read := func(name, text string) ([]pattern, error) {
		return readPatterns(vfs.New(vfs.Overlay{filepath.Join(root, name): text}), root)
	}
	f.Fuzz(func(t *testing.T, text string) {
		patterns, err := read(pnpmFile, text)
		if err != nil {
			if !strings.Contains(err.Error(), pnpmFile) {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		if !strings.ContainsAny(text, "\r\x00"+diag.BOM) {
			if saved, err := read(pnpmFile, diag.BOM+strings.ReplaceAll(text, "\n", "\r\n")); err != nil || !slices.Equal(saved, patterns) {
				t.Fatalf("with a BOM and CRLF, %v became %v (%v)", patterns, saved, err)
			}
		}
		// Each line, taken as a pattern, means the same to npm and in Yarn's form.
		list, _ := json.Marshal(strings.Split(text, "\n"))
		npm, _ := read("package.json", `{"workspaces": `+string(list)+`}`)
		yarn, _ := read("package.json", `{"workspaces": {"packages": `+string(list)+`}}`)
		if !slices.Equal(npm, yarn) {
			t.Fatalf("npm has %v, and Yarn %v", npm, yarn)
		}
	})
}

// The walk that finds members and the test for one member are written apart, and must agree.
func FuzzMembers(f *testing.F) {
	for _, seed := range [][2]string{{"a/*", "!a/b"}, {"**", "!**/c"}, {"b/**", "./c/"}, {"a/?/c", "@(a|b)"}} {
		f.Add(seed[0], seed[1])
	}
	root, folders := f.TempDir(), []string{"a", "a/b", "a/b/c", "a/c", "b", "b/a", "c"}
	f.Fuzz(func(t *testing.T, first, second string) {
		// The walk takes a plain name in the disk's letter case, and follows "..". FuzzGlob covers braces.
		if both := first + second; len(both) > 60 || both != strings.ToLower(both) || strings.Contains(both, "..") || strings.ContainsAny(both, "{\x00") {
			t.Skip()
		}
		list, _ := json.Marshal([]string{first, second})
		overlay := vfs.Overlay{filepath.Join(root, "package.json"): `{"workspaces": ` + string(list) + `}`}
		for _, folder := range folders {
			overlay[filepath.Join(root, folder, "file")] = ""
		}
		files := vfs.New(overlay)
		found, err := members(files, root)
		for _, folder := range folders {
			if dir := filepath.Join(root, folder); err != nil || slices.Contains(found, dir) != NPMLists(files, root, dir) {
				t.Fatalf("%s: %s is listed: %v, and the walk finds %v (%v)", list, folder, NPMLists(files, root, dir), found, err)
			}
		}
	})
}
