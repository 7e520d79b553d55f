package project

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

const manifest = `{"name": "x", "neuralis": {}}`

func repository(t *testing.T, more map[string]string) string {
	root := testenv.Dir(t, map[string]string{
		"packages/a/package.json": manifest, "packages/B/package.json": manifest, "packages/web/package.json": `{}`,
		"packages/a/test/fixture/package.json": manifest, "packages/.old/package.json": manifest,
		"packages/web/node_modules/x/package.json": manifest, "outils/é/package.json": manifest,
		"group/package.json": `{"workspaces": ["inner/*", ".."]}`, "group/inner/c/package.json": manifest,
	})
	testenv.Write(t, root, more)
	return root
}

func listed(t *testing.T, root string) string {
	t.Helper()
	_, dirs, err := search(vfs.New(nil), root)
	if err != nil {
		t.Fatal(err)
	}
	for i, dir := range dirs {
		relative, _ := filepath.Rel(root, dir)
		dirs[i] = filepath.ToSlash(relative)
	}
	return strings.Join(dirs, " ")
}

func TestPackagesOfNpmAndYarn(t *testing.T) {
	for workspaces, want := range map[string]string{
		`["packages/*"]`:                               "packages/B packages/a",
		`{"packages": ["./packages/*/"]}`:              "packages/B packages/a",
		`["packages\\*", "packages/a"]`:                "packages/B packages/a",
		`["packages/**"]`:                              "packages/B packages/a packages/a/test/fixture",
		`["packages/**/**/**", "!**/test/**"]`:         "packages/B packages/a",
		`["packages/*", "!packages/B"]`:                "packages/a",
		`["packages/*", "!packages/*", "packages/B"]`:  "packages/B packages/a",
		`["!packages/B", "packages/*"]`:                "packages/a",
		`["!packages/B", "./packages/B/"]`:             "packages/B",
		`["!!packages/a"]`:                             "packages/a",
		`["{packages,outils}/{a,é}", "missing", "."]`:  "outils/é packages/a",
		`["packages/.old"]`:                            "packages/.old",
		`["group"]`:                                    "group/inner/c",
		`["packages/web"]`:                             "",
		`["packages/*"], "name": "x", "neuralis": {} `: "",
	} {
		root := repository(t, map[string]string{"package.json": `{"workspaces": ` + workspaces + `}`})
		if got := listed(t, root); got != want {
			t.Errorf("%s gives %q, want %q", workspaces, got, want)
		}
	}
}

func TestPackagesOfPnpm(t *testing.T) {
	for text, want := range map[string]string{
		"packages:\n  - '!packages/B'\n  - packages/* # all\n":   "packages/a",
		"\ufeffpackages:\r\n  - \"packages/*\"\r\n":              "packages/B packages/a",
		"catalog: {zod: ^4}\npackages: [packages/a, '../nil']\n": "packages/a",
		"onlyBuiltDependencies: [esbuild]\n":                     "outils/é",
	} {
		root := repository(t, map[string]string{"package.json": `{"workspaces": ["outils/*"]}`, pnpmFile: text})
		if got := listed(t, root); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestAnUnusableListIsAnError(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{pnpmFile, "packages:\n  - a\n  - **/b\n", "line 3"},
		{pnpmFile, "packages: a\n", "line 1"},
		{pnpmFile, "\xff\xfep\x00", "UTF-16"},
		{pnpmFile, "packages:\n  - a\n  - !b\n", "line 3 holds no pattern"},
		{"package.json", `{"workspaces": "packages/*"}`, ":1: the workspaces must be a list"},
		{"package.json", `{"workspaces": {"packages": ["a", 1]}}`, "must be a list"},
		{"package.json", `{"workspaces": ["{1..5000}"]}`, "too large"},
	} {
		_, err := Find(vfs.Disk, "", []string{repository(t, map[string]string{c.file: c.text})})
		if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), c.file) {
			t.Errorf("%q gives %v, want %q", c.text, err, c.want)
		}
	}
}

func TestLinksNeitherLoopNorRepeat(t *testing.T) {
	root := repository(t, map[string]string{"package.json": `{"workspaces": ["packages/**", "!**/test/**"]}`})
	for name, target := range map[string]string{"loop": ".", "same": "a", "linked": "../outils/é"} {
		if err := os.Symlink(target, filepath.Join(root, "packages", name)); err != nil {
			testenv.Skip(t, "links cannot be made")
		}
	}
	if got, want := listed(t, root), "packages/B packages/a packages/linked"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEachWorksInParallelAndCollectsInOrder(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	lastStarted, got := make(chan struct{}), ""
	_, err := Each(t.Context(), &Selection{Dirs: []string{"a", "b", "c"}}, func(_ context.Context, dir string) (string, error) {
		switch dir {
		case "a":
			<-lastStarted
		case "c":
			close(lastStarted)
		}
		return strings.ToUpper(dir), nil
	}, func(dir, outcome string) { got += dir + outcome })
	if err != nil || got != "aAbBcC" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestEachCancelsTheRestAfterAnError(t *testing.T) {
	failure := errors.New("failed")
	_, err := Each(t.Context(), &Selection{Dirs: []string{"a", "b", "c"}}, func(ctx context.Context, dir string) (int, error) {
		if dir == "a" {
			return 0, failure
		}
		<-ctx.Done()
		return 0, ctx.Err()
	}, nil)
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}
