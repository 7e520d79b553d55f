package ship

import (
	"maps"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"neuralis/internal/testenv"
)

func TestWhatGitIgnoresStaysOutUnlessNamed(t *testing.T) {
	type files = map[string]string
	const all, noDatabase = "data/a.txt data/users.db dist/a.js", "data/a.txt dist/a.js"
	for name, test := range map[string]struct {
		files        files
		listed, want string
	}{
		"at the root":                     {files{".gitignore": "*.db\ndist"}, "", noDatabase},
		"on the way":                      {files{"group/.gitignore": "/p/data/*.db"}, "", noDatabase},
		"info/exclude":                    {files{".git/info/exclude": "*.db"}, "", noDatabase},
		"a worktree's exclude":            {files{"group/.git": "gitdir: ../.git/worktrees/g\n", ".git/worktrees/g/commondir": "../..\n", ".git/info/exclude": "*.db"}, "", noDatabase},
		"another repository's":            {files{"group/.git/HEAD": "", ".gitignore": "*.db"}, "", all},
		"beside an .npmignore":            {files{"group/p/.gitignore": "*.db", "group/p/.npmignore": ""}, "", noDatabase},
		"below, beside one":               {files{"group/p/data/.gitignore": "/users.db", "group/p/data/.npmignore": ""}, "", noDatabase},
		"taken back by .npmignore":        {files{".gitignore": "*.db", "group/p/.npmignore": "!data/users.db"}, "", all},
		"taken back below":                {files{".gitignore": "*.db", "group/p/.gitignore": "!*.db"}, "", all},
		"the whole package":               {files{".gitignore": "*.db\ngroup/\n*"}, "", noDatabase},
		"in a listed folder":              {files{".gitignore": "*.db"}, `"data", "dist"`, noDatabase},
		"under a wildcard":                {files{"group/p/.gitignore": "*.db"}, `"*/**"`, noDatabase},
		"named":                           {files{".gitignore": "*.db"}, `"./data/users.db"`, "data/users.db"},
		"matched by chance":               {files{".gitignore": "users.db"}, `"data/*.db", "dist"`, "dist/a.js"},
		"in a folder beside a named file": {files{".gitignore": "data", "group/p/.npmignore": "!data/a.txt"}, "", noDatabase},
		"a named folder":                  {files{".gitignore": "data/\n*.db"}, `"data/**"`, "data/a.txt"},
		"a named folder's content":        {files{".gitignore": "**/data/**"}, `"data"`, "data/a.txt data/users.db"},
		"named in a folder":               {files{".gitignore": "data"}, `"data/a.txt"`, "data/a.txt"},
		"a folder by chance":              {files{".gitignore": "data"}, `"**/*.{txt,js}"`, "dist/a.js"},
	} {
		manifest := `{"name": "a"}`
		if test.listed != "" {
			manifest = `{"name": "a", "files": [` + test.listed + `]}`
		}
		maps.Copy(test.files, files{".git/HEAD": "", "group/p/package.json": manifest, "group/p/data/a.txt": "", "group/p/data/users.db": "", "group/p/dist/a.js": ""})
		if taken, _ := selected(t, filepath.Join(testenv.Dir(t, test.files), "group", "p")); strings.Join(taken, " ") != test.want+" package.json" {
			t.Errorf("%s: %v", name, taken)
		}
	}
}

func TestIgnoreFilesAgreeWithGit(t *testing.T) {
	testenv.Need(t, "git")
	g := layouts{rand.New(rand.NewPCG(3, 4))}
	root := testenv.Dir(t, nil)
	members := map[string][]string{}
	for i := range 60 {
		group, files := strconv.Itoa(i), map[string]string{}
		for range 8 {
			file := g.pick("a.txt", "b.md", "c.log")
			for range g.IntN(3) {
				file = g.pick("data", "src") + "/" + file
			}
			members[group], files["p/"+file] = append(members[group], file), ""
		}
		for _, folder := range []string{"", "p/", "p/data/"} {
			for range g.IntN(4) {
				files[folder+".gitignore"] += g.pick("", "", "!") + g.pick("", "", "/", "**/", "p/", "data/") +
					g.pick("*.md", "a.*", "c.log", "data", "src/", "src/*", "data/**", "src/**/*.txt") + "\n"
			}
		}
		testenv.Write(t, filepath.Join(root, group), files)
	}
	var out []byte
	for _, args := range []string{"init -q", "ls-files --others --exclude-per-directory=.gitignore"} {
		var err error
		if out, err = exec.Command("git", append([]string{"-C", root}, strings.Fields(args)...)...).Output(); err != nil {
			t.Fatal(err)
		}
	}
	kept := strings.Fields(string(out))
	for group, names := range members {
		ignores, err := readGitIgnores(filepath.Join(root, group, "p"), nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range names {
			if ignorer, err := ignores.ignorer(name, false); err != nil || (ignorer == "") != slices.Contains(kept, group+"/p/"+name) {
				t.Errorf("%s/p/%s: git disagrees with %q, %v", group, name, ignorer, err)
			}
		}
	}
}
