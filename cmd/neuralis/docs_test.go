package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"neuralis/internal/testenv"
)

// shownCommands gives the lines of a page's `sh` blocks, and the prompts of its `console` blocks.
func shownCommands(page string) []string {
	var commands []string
	for _, block := range regexp.MustCompile("(?ms)^```(sh|console)\n(.*?)^```$").FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(block[2]) {
			if command, prompted := strings.CutPrefix(line, "$ "); prompted || block[1] == "sh" {
				commands = append(commands, command)
			}
		}
	}
	return commands
}

// shown PAGE runs the commands that a page shows, in order and in one shell. Each must succeed.
func shown(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: shown PAGE")
	}
	commands := shownCommands(ts.ReadFile(path.Join(testenv.Root(), args[0])))
	if len(commands) == 0 {
		ts.Fatalf("%s shows no command", args[0])
	}
	ts.Check(ts.Exec("bash", "-c", ts.ReadFile(path.Join(testenv.Root(), "testdata", "shown.bash"))+strings.Join(commands, "")))
}

func eachPage(t *testing.T, visit func(name, text string)) {
	t.Helper()
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/*/README.md", "templates/*/README.md"} {
		names, _ := fs.Glob(os.DirFS(testenv.Root()), pattern)
		if len(names) == 0 {
			t.Fatalf("no page matches %s", pattern)
		}
		for _, name := range names {
			visit(name, testenv.Read(t, testenv.Root(), name))
		}
	}
}

func TestEveryPageThatShowsCommandsIsRun(t *testing.T) {
	var scripts strings.Builder
	names, _ := fs.Glob(os.DirFS(testenv.Root()), "testdata/script/docs_*.txtar")
	for _, name := range names {
		scripts.WriteString(testenv.Read(t, testenv.Root(), name))
	}
	eachPage(t, func(name, text string) {
		if len(shownCommands(text)) > 0 && !strings.Contains(scripts.String(), "\nshown "+name+"\n") {
			t.Errorf("no testdata/script/docs_*.txtar has the line: shown %s", name)
		}
	})
}

func TestLinksBetweenPagesLeadSomewhere(t *testing.T) {
	code, link := regexp.MustCompile("(?ms)^````.*?^````$|^```.*?^```$|`[^`\n]*`"), regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading, notInAnchor := regexp.MustCompile(`(?m)^#+ (.*)$`), regexp.MustCompile(`[^\w -]`)
	eachPage(t, func(name, text string) {
		for _, found := range link.FindAllStringSubmatch(code.ReplaceAllString(text, ""), -1) {
			target, anchor := name, found[2]
			if found[1] != "" {
				target = path.Join(path.Dir(name), found[1])
			}
			if _, err := fs.Stat(os.DirFS(testenv.Root()), target); err != nil {
				t.Errorf("%s: %v", name, err)
				continue
			}
			anchors := map[string]bool{"": true}
			if anchor != "" {
				for _, title := range heading.FindAllStringSubmatch(testenv.Read(t, testenv.Root(), target), -1) {
					anchors[strings.ReplaceAll(strings.ToLower(notInAnchor.ReplaceAllString(title[1], "")), " ", "-")] = true
				}
			}
			if !anchors[anchor] {
				t.Errorf("%s: %s has no heading #%s", name, target, anchor)
			}
		}
	})
}
