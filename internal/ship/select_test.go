package ship

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"neuralis/internal/kernel"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func selectionOf(t *testing.T, dir string) *fileSelection {
	t.Helper()
	pkg, err := kernel.Load(t.Context(), vfs.Disk, dir, kernel.Declared)
	if err != nil {
		t.Fatal(err)
	}
	selection, err := selectFiles(pkg, filepath.Join(dir, "out.tgz"))
	if err != nil {
		t.Fatal(err)
	}
	return selection
}

// withoutGitIgnored leaves out of npm's list what git ignores, since that is the one intended difference.
func withoutGitIgnored(t *testing.T, dir string, packed []string) []string {
	t.Helper()
	ignored := selectionOf(t, dir).Ignored
	return slices.DeleteFunc(packed, func(name string) bool {
		return slices.ContainsFunc(ignored, func(w withheldFile) bool { return w.covers(name) })
	})
}

func selected(t *testing.T, dir string) (taken, withheld []string) {
	t.Helper()
	selection := selectionOf(t, dir)
	for _, file := range selection.Files {
		taken = append(taken, file.Path)
	}
	for _, file := range selection.Withheld {
		withheld = append(withheld, file.Path)
	}
	slices.Sort(taken)
	return taken, withheld
}

func expectPaths(t *testing.T, got []string, want string) {
	t.Helper()
	if !slices.Equal(got, strings.Fields(want)) {
		t.Errorf("got  %s\nwant %s", strings.Join(got, " "), want)
	}
}

func TestCommonLayoutsAgreeWithNpm(t *testing.T) {
	members := map[string]string{
		"all":       `"private": false`,
		"empty":     `"files": []`,
		"folders":   `"files": ["src", "./docs/", "/out"]`,
		"globs":     `"files": ["*.md", "docs/*", "src/**/*.{ts,css}"]`,
		"deep":      `"files": ["**/*.md"]`,
		"negations": `"files": ["src", "docs", "!*.test.ts", "!docs/deep", "!src/[id].ts"]`,
		"private":   `"files": ["docs/**", "!docs/deep"]`,
		"named":     `"files": ["src/lib/b.ts", "debug.log"]`,
		"programs":  `"files": ["docs/a.md"], "main": "out/main.js", "bin": {"x": "src/a.ts"}`,
	}
	root := testenv.Dir(t, map[string]string{"package.json": `{"workspaces": ["*"]}`})
	for name, member := range members {
		files := map[string]string{
			"package.json":       `{"name": "` + name + `", "version": "1.0.0", ` + member + `}`,
			".gitignore":         "# built\r\nout/\r\n*.log\r\n!keep.log\r\n/NOTES.md\r\n",
			"src/lib/.npmignore": "skip.ts\n",
			"src/lib/.gitignore": "b.ts\n",
		}
		for path := range strings.FieldsSeq(`README.md README.md~ Licence notes.md debug.log keep.log package-lock.json .DS_Store .hidden
			out/main.js docs/a.md docs/deep/b.md docs/deep/notes.md src/a.ts src/a.test.ts src/[id].ts src/lib/b.ts src/lib/skip.ts src/lib/c.css`) {
			files[path] = ""
		}
		testenv.Write(t, filepath.Join(root, name), files)
	}
	npm := exec.Command("npm", "pack", "--workspaces", "--dry-run", "--json", "--offline", "--no-update-notifier", "--cache", t.TempDir())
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
		t.Run(p.Name, func(t *testing.T) {
			var want []string
			for _, file := range p.Files {
				want = append(want, file.Path)
			}
			slices.Sort(want)
			taken, _ := selected(t, filepath.Join(root, p.Name))
			expectPaths(t, taken, strings.Join(withoutGitIgnored(t, filepath.Join(root, p.Name), want), " "))
		})
	}
}

func TestWhatTheHostLoadsIsTakenThoughIgnored(t *testing.T) {
	taken, _ := selected(t, testenv.Dir(t, map[string]string{
		"package.json": `{"name": "a", "neuralis": {"runtime": {"type": "wasm"}, "app": {"module": {"entry": "dist/app/host.js"}}}}`,
		".gitignore":   "dist/", "dist/package.wasm": "", "dist/routes.json": "", "dist/scratch.txt": "",
		"dist/app/host.js": "", "dist/app/chunks/a.js": "", "dist/app/host.js.map": "",
	}))
	expectPaths(t, taken, "dist/app/chunks/a.js dist/app/host.js dist/package.wasm dist/routes.json package.json")
}

func TestNothingPrivateIsTakenThoughListed(t *testing.T) {
	key := testenv.Read(t, "../archive/testdata/test-only.key")
	quoted, _ := json.Marshal(key)
	dir := testenv.Dir(t, map[string]string{
		"package.json": `{"name": "a", "files": ["**", ".env", "a.key", "node_modules", "out.tgz"], "neuralis": {}}`,
		".env":         "", "a.key": "", "a.pub": "", "out.tgz": "", "deep/.ENV.local": "", "deep/prod.env": "", "deep/.npmrc": "",
		".git/config": "", ".neuralis/data/a": "", "deep/node_modules/a/index.js": "", "node_modules/a/index.js": "",
		"notes.txt": strings.ReplaceAll(key, "\n", "\r\n"), "account.json": string(quoted),
		"legacy.txt":  "-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n" + strings.Repeat("A", 64),
		"earlier.tgz": testenv.Read(t, "../archive/testdata/format-1.tgz"),
		"guide.md":    "A key starts with `-----BEGIN PRIVATE KEY-----`, as in:\n-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----\n",
		"ca.pem":      "-----BEGIN CERTIFICATE-----\n" + strings.Repeat("A", 64),
	})
	taken, withheld := selected(t, dir)
	expectPaths(t, taken, "ca.pem guide.md package.json")
	expectPaths(t, withheld, ".env a.key a.pub account.json deep/.ENV.local deep/.npmrc deep/prod.env earlier.tgz legacy.txt notes.txt")
}

func TestLinksAreCopiedOnlyFromInside(t *testing.T) {
	dir := filepath.Join(testenv.Dir(t, map[string]string{
		"outside.txt": "", "p/package.json": `{"name": "a", "neuralis": {}}`, "p/.env": "", "p/.git/config": "", "p/a/file": "", "p/b/file": "",
	}), "p")
	testenv.Link(t, dir, map[string]string{
		"copy": "a/file", "out": "../outside.txt", "up": "..", "env": ".env", "git": ".git/config", "broken": "none", "a/self": ".", "a/b": "../b", "b/a": "../a",
	})
	taken, withheld := selected(t, dir)
	expectPaths(t, taken, "a/b/file a/file b/a/file b/file copy package.json")
	expectPaths(t, withheld, ".env a/b/a a/self b/a/b b/a/self broken env git out up")
}

func TestALoginInJSONIsToldFromAToolAndFromLabels(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{
		"package.json":                `{"name": "a", "neuralis": {}}`,
		"credentials.json":            `{"installed": {"client_id": "1", "client_secret": "made-up"}}`,
		"credentials.json.bak":        `{"apiKey": "made-up"}`,
		"client_secret_12.apps.json":  `{"client_secret": "made-up"}`,
		"config/secrets.prod.json":    `{"label": {"password": "Password"}, "DB_PASSWORD": "hunter2"}`,
		"locales/en/credentials.json": `{"password": "Password", "token": "Paste your token", "apiKey": "Schlüssel"}`,
		"tools/credentials.json":      `{"type": "object", "properties": {"token": {"type": "string"}}}`,
		"usage.json":                  `{"token": "word"}`,
	})
	taken, withheld := selected(t, dir)
	expectPaths(t, taken, "locales/en/credentials.json package.json tools/credentials.json usage.json")
	expectPaths(t, withheld, "client_secret_12.apps.json config/secrets.prod.json credentials.json credentials.json.bak")
}

func TestALinkDoesNotBringBackAnExcludedFile(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{
		"package.json": `{"name": "a", "files": ["skill"], "neuralis": {}}`, ".gitignore": "/shared/clients.csv",
		"shared/clients.csv": "", "shared/style.txt": "", "skill/own.txt": "",
	})
	testenv.Link(t, dir, map[string]string{"skill/shared": "../shared", "skill/list.csv": "../shared/clients.csv"})
	taken, withheld := selected(t, dir)
	expectPaths(t, taken, "package.json skill/own.txt skill/shared/style.txt")
	expectPaths(t, withheld, "skill/list.csv skill/shared/clients.csv")
}
