package ship

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"neuralis/internal/testenv"
)

const generatedLayouts = 100

var (
	layoutFolders = []string{"data", "data", "private", "src", "Docs", "build"}
	layoutFiles   = []string{"a.json", "b.md", "keep.txt", "Keep.md", "n1.log", "n2.log", ".hidden", "x.orig", "README.md", "config.gypi", "é.md", "[id].ts"}
	layoutGlobs   = []string{
		"*", "*", "**", "**", "*.md", "*.{json,txt}", "n?.log", "n[!1].log", "n{1..2}.log", "[[:alpha:]].*", ".*", "d*",
		"+(a|b).*", "@(data|src)", "*.!(md)", "?(k)eep.*", `\[id\].ts`, "{data/private,src}",
	}
)

type layouts struct{ *rand.Rand }

func (g layouts) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// pattern blurs a part of one of the paths, so that most patterns match something.
func (g layouts) pattern(paths []string, negatedInTen int) string {
	names := strings.Split(g.pick(paths...), "/")
	names = names[:1+g.IntN(len(names))]
	if g.IntN(4) == 0 {
		names = names[g.IntN(len(names)):]
	}
	for i := range names {
		if g.IntN(4) == 0 {
			names[i] = g.pick(layoutGlobs...)
		}
	}
	text := g.pick("", "", "", "", "/", "**/") + strings.Join(names, "/") + g.pick("", "", "", "", "", "/", "/*", "/**")
	if g.IntN(10) < negatedInTen {
		return "!" + text
	}
	return text
}

func (g layouts) ignoreFile(paths []string) string {
	lines := []string{g.pick("# a comment", "", "", "*")}
	for range 1 + g.IntN(4) {
		lines = append(lines, g.pattern(paths, 4))
	}
	return strings.Join(lines, g.pick("\n", "\r\n"))
}

// member returns a package's files, and the file that its "main" names, if any.
func (g layouts) member(name string) (files map[string]string, main string) {
	files = map[string]string{}
	var paths []string
	for range 14 {
		file := g.pick(layoutFiles...)
		for range g.IntN(4) {
			file = g.pick(layoutFolders...) + "/" + file
		}
		paths, files[file] = append(paths, file), ""
	}
	for range g.IntN(3) {
		files[g.pick(".npmignore", ".gitignore")] = g.ignoreFile(paths)
	}
	for _, file := range paths[:g.IntN(4)] {
		if folder, rest, deeper := strings.Cut(file, "/"); deeper {
			files[path.Join(folder, g.pick(".npmignore", ".gitignore"))] = g.ignoreFile([]string{rest, rest, g.pick(layoutFiles...)})
		}
	}
	manifest := map[string]any{"name": name, "version": "1.0.0"}
	if g.IntN(2) == 0 {
		entries := []string{g.pick("", "./") + g.pick(paths...)}
		for range g.IntN(6) {
			entries = append(entries, g.pattern(paths, 3))
		}
		manifest["files"] = entries
	}
	if g.IntN(5) == 0 {
		main = g.pick(paths...)
		manifest["main"] = main
	}
	text, _ := json.Marshal(manifest)
	files["package.json"] = string(text)
	return files, main
}

func TestSlowSelectionAgreesWithNpm(t *testing.T) {
	g := layouts{rand.New(rand.NewPCG(1, 2))}
	root := testenv.Dir(t, map[string]string{"package.json": `{"workspaces": ["./groups/*/p*"]}`, ".gitignore": "n2.log\n/src/b.md\n"})
	type layout struct {
		dir, main string
		files     map[string]string
	}
	members := map[string]layout{}
	for i := range generatedLayouts {
		group, name := filepath.Join(root, "groups", fmt.Sprint(i/5)), fmt.Sprint("p", i)
		files, main := g.member(name)
		members[name] = layout{filepath.Join(group, name), main, files}
		testenv.Write(t, members[name].dir, files)
		if i%15 == 0 {
			testenv.Write(t, group, map[string]string{g.pick(".npmignore", ".gitignore"): g.ignoreFile(slices.Concat(layoutFiles, layoutFolders))})
		}
	}

	// One run packs them all, since npm is slow to start.
	npm := exec.Command("npm", "pack", "--workspaces", "--dry-run", "--json", "--offline", "--ignore-scripts", "--no-update-notifier", "--cache", t.TempDir())
	npm.Dir = root
	out, err := npm.Output()
	var packed []struct {
		Name  string
		Files []struct{ Path string }
	}
	if err != nil || json.Unmarshal(out, &packed) != nil || len(packed) != len(members) {
		t.Fatalf("npm: %v\n%s", err, out)
	}
	for _, p := range packed {
		member := members[p.Name]
		var want []string
		for _, file := range p.Files {
			want = append(want, file.Path)
		}
		if member.main != "" && !slices.Contains(want, member.main) {
			want = append(want, member.main) // npm lets a folder's own ignore file drop it
		}
		slices.Sort(want)
		want = withoutGitIgnored(t, member.dir, want)
		if taken, _ := selected(t, member.dir); !slices.Equal(taken, want) {
			t.Errorf("%s:\ngot  %v\nwant %v\nfrom %q", p.Name, taken, want, member.files)
		}
	}
}

func TestOnlyAMemberTakesTheWorkspacesIgnoreFile(t *testing.T) {
	for workspaces, want := range map[string]string{
		`["packages/*"]`:                "package.json",
		`{"packages": ["packages/**"]}`: "package.json",
		`["packages/*", "!packages/a"]`: "notes.txt package.json",
		`["apps/*"]`:                    "notes.txt package.json",
	} {
		root := testenv.Dir(t, map[string]string{
			"package.json": `{"workspaces": ` + workspaces + `}`, ".gitignore": "notes.txt",
			"packages/a/package.json": `{"name": "a"}`, "packages/a/notes.txt": "",
		})
		taken, _ := selected(t, filepath.Join(root, "packages", "a"))
		expectPaths(t, taken, want)
	}
}

func TestAWorkspacesPathsHoldAsInGit(t *testing.T) {
	for _, test := range []struct{ outer, own, manifest, want string }{
		{outer: "packages/a/data/secret", want: "data/open package.json"},
		{outer: "/packages/*/data/", want: "package.json"},
		{outer: "packages/a/data/*\n!packages/a/data/open", want: "data/open package.json"},
		{outer: "packages/a/data/\n!packages/a/data/open", want: "package.json"},
		{outer: "packages/b/data", want: "data/open data/secret package.json"},
		{outer: "packages/a/**", want: "data/open data/secret package.json"},
		{outer: "packages/a/data/*", own: "!data/open", want: "data/open package.json"},
		{outer: "packages/a/data", manifest: `, "main": "data/open"`, want: "data/open package.json"},
		{outer: "packages/a/data", manifest: `, "files": ["data"]`, want: "data/open data/secret package.json"},
	} {
		root := testenv.Dir(t, map[string]string{
			"package.json": `{"workspaces": ["packages/*"]}`, ".gitignore": test.outer, "packages/a/.gitignore": test.own,
			"packages/a/package.json": `{"name": "a"` + test.manifest + `}`, "packages/a/data/open": "", "packages/a/data/secret": "",
		})
		if taken, _ := selected(t, filepath.Join(root, "packages", "a")); strings.Join(taken, " ") != test.want {
			t.Errorf("%+v gives %v", test, taken)
		}
	}
}

func TestAPnpmWorkspacesIgnoreFileHolds(t *testing.T) {
	root := testenv.Dir(t, map[string]string{
		"pnpm-workspace.yaml": "packages: ['packages/*']", ".gitignore": "secrets.json\ncache/\n/open\npackages/a/b.csv",
		"packages/a/package.json": `{"name": "a"}`, "packages/a/data/secrets.json": "", "packages/a/data/cache/x": "",
		"packages/a/open": "", "packages/a/b.csv": "",
	})
	taken, _ := selected(t, filepath.Join(root, "packages", "a"))
	expectPaths(t, taken, "open package.json")
}

func TestAnExclusionThatNpmMisreadsHolds(t *testing.T) {
	taken, _ := selected(t, testenv.Dir(t, map[string]string{
		"package.json": `{"name": "a", "files": ["data", "!./data/private"]}`, "data/private/a": "", "data/open": "",
		"data/.gitignore": "\xff\xfeb\x00\r\x00\n\x00", "data/b": "",
	}))
	expectPaths(t, taken, "data/open package.json")
}

func TestAPatternPastTheLimitsIsRefused(t *testing.T) {
	for _, line := range []string{strings.Repeat("{a,b}", 40), "{1..999999999}", strings.Repeat("a", maxPatternLength+1)} {
		if _, err := parsePatterns(line); err == nil {
			t.Errorf("%.20s was accepted", line)
		}
	}
}
