package compiler

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"go/build"
	"go/scanner"
	gotoken "go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"neuralis/guest"
	"neuralis/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite source.sum")

// neutralPackages are imported by the compiler, and cannot change a module. The engine counts by its hash.
var neutralPackages = []string{"internal/cache", "internal/pinned", "internal/process"}

// goDigest hashes the tokens of a Go file, and of its comments only the directives that affect a build.
func goDigest(source string) string {
	var tokens scanner.Scanner
	tokens.Init(gotoken.NewFileSet().AddFile("", -1, len(source)), []byte(source), nil, scanner.ScanComments)
	hash := sha256.New()
	for {
		_, kind, text := tokens.Scan()
		if kind == gotoken.EOF {
			return fmt.Sprintf("%x", hash.Sum(nil))
		}
		if kind != gotoken.COMMENT || strings.HasPrefix(text, "//go:embed") || strings.HasPrefix(text, "//go:build") {
			fmt.Fprintf(hash, "%s %q\n", kind, text)
		}
	}
}

func TestSourceSumIsCurrent(t *testing.T) {
	var entries []string
	folders := []string{"internal/compiler"}
	for i := 0; i < len(folders); i++ {
		pkg, err := build.ImportDir(filepath.Join(testenv.Root(), folders[i]), 0)
		testenv.Must(t, err)
		for _, name := range slices.Concat(pkg.GoFiles, pkg.IgnoredGoFiles) {
			if !strings.HasSuffix(name, "_test.go") {
				// The name has its own line, so that Git can merge changes to two neighbouring files.
				entries = append(entries, fmt.Sprintf("%s/%s\n\t%s\n", folders[i], name, goDigest(testenv.Read(t, pkg.Dir, name))))
			}
		}
		for _, imported := range pkg.Imports {
			folder, ours := strings.CutPrefix(imported, "neuralis/")
			if ours && !slices.Contains(folders, folder) && !slices.Contains(neutralPackages, folder) {
				folders = append(folders, folder)
			}
		}
		for _, pattern := range pkg.EmbedPatterns {
			if folders[i] != "guest" && pattern != "glue.wasm" && pattern != "source.sum" {
				t.Errorf("%s embeds %s: hash it in fingerprintWith, then list it here", folders[i], pattern)
			}
		}
	}
	slices.Sort(entries)
	current := []byte(strings.Join(entries, ""))
	if *update {
		testenv.Must(t, os.WriteFile("source.sum", current, 0o644))
	} else if !bytes.Equal(current, sourceSum) {
		t.Error("source.sum is out of date: run go generate -run SourceSum ./internal/compiler")
	}
}

func TestGoDigestIgnoresOnlyComments(t *testing.T) {
	const source = "package p\n//go:embed a\nvar s = \"// a\" // b\n"
	for edited, same := range map[string]bool{
		"// New.\npackage p\n\n//go:embed a\nvar s = /* c */ \"// a\"\n": true,
		strings.Replace(source, `"// a"`, `"// b"`, 1):                   false,
		strings.Replace(source, "embed a", "embed b", 1):                 false,
	} {
		if (goDigest(edited) == goDigest(source)) != same {
			t.Errorf("%q: want same = %t", edited, same)
		}
	}
}

// editedGuest is a copy of the guest's files, each changed by edit.
func editedGuest(t *testing.T, edit func(name, text string) string) fstest.MapFS {
	files := fstest.MapFS{}
	testenv.Must(t, fs.WalkDir(guest.FS, ".", func(name string, _ fs.DirEntry, err error) error {
		if text, err := fs.ReadFile(guest.FS, name); err == nil {
			files[name] = &fstest.MapFile{Data: []byte(edit(name, string(text)))}
		}
		return err
	}))
	return files
}

func TestGuestCommentsChangeNeitherFingerprintNorPrelude(t *testing.T) {
	commented := editedGuest(t, func(name, text string) string {
		if !strings.HasSuffix(name, ".ts") {
			return text
		}
		return "/*! Legal. */\n" + strings.NewReplacer("{\n", "{\n// New.\n", "= new ", "= /* @__PURE__ */ new ").Replace(text)
	})
	if fingerprintWith(commented) != fingerprint() {
		t.Error("the fingerprint changed")
	}
	before, err := bundlePrelude(guest.FS)
	testenv.Must(t, err)
	if after, err := bundlePrelude(commented); err != nil || !bytes.Equal(before, after) {
		t.Errorf("the prelude changed (%v)", err)
	}
}

func TestGuestCodeChangesTheFingerprint(t *testing.T) {
	for file, added := range map[string]string{
		"extism/start.ts": "run();", "web/random.ts": "not TypeScript (",
	} {
		edited := editedGuest(t, func(name, text string) string {
			if name == file {
				return text + added
			}
			return text
		})
		if fingerprintWith(edited) == fingerprint() {
			t.Errorf("a change to %s leaves the fingerprint as it was", file)
		}
	}
}
