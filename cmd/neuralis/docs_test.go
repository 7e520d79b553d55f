package main

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"neuralis/internal/testenv"
)

var shownBlock = regexp.MustCompile("(?ms)(?:Save this as `([^`]+)`:\n\n```\\w+|^```(sh|console))\n(.*?)^```$")

// shownBlocks gives the commands of each `sh` block of a page, and of each `console` block's prompts.
// A block after "Save this as `FILE`:" becomes a command that writes the file.
func shownBlocks(page string) []string {
	var blocks []string
	for _, block := range shownBlock.FindAllStringSubmatch(page, -1) {
		file, language, text := block[1], block[2], block[3]
		if file != "" {
			blocks = append(blocks, fmt.Sprintf("cat >'%s' <<'END'\n%sEND\n", file, text))
			continue
		}
		var commands strings.Builder
		for line := range strings.Lines(text) {
			if command, prompted := strings.CutPrefix(line, "$ "); prompted || language == "sh" {
				commands.WriteString(command)
			}
		}
		blocks = append(blocks, commands.String())
	}
	return blocks
}

// shown PAGE [N] runs the commands that a page shows, or those of its Nth block, in one shell. Each must succeed.
func shown(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) == 0 || len(args) > 2 {
		ts.Fatalf("usage: shown PAGE [N]")
	}
	blocks := shownBlocks(ts.ReadFile(path.Join(testenv.Root(), args[0])))
	if len(args) == 2 {
		n, _ := strconv.Atoi(args[1])
		blocks = blocks[min(n-1, len(blocks)):min(n, len(blocks))]
	}
	if len(blocks) == 0 {
		ts.Fatalf("%v shows no command", args)
	}
	endless := regexp.MustCompile(`(?m)^neuralis (dev|.* --watch)\b`)
	commands := endless.ReplaceAllString(strings.Join(blocks, ""), "in_background $0")
	ts.Check(ts.Exec("bash", "-c", ts.ReadFile(path.Join(testenv.Root(), "testdata", "shown.bash"))+commands))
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

func TestEveryShownCommandIsRun(t *testing.T) {
	var scripts strings.Builder
	names, _ := fs.Glob(os.DirFS(testenv.Root()), "testdata/script/docs_*.txtar")
	for _, name := range names {
		scripts.WriteString(testenv.Read(t, testenv.Root(), name))
	}
	eachPage(t, func(name, text string) {
		for i := range shownBlocks(text) {
			if !regexp.MustCompile(fmt.Sprintf(`(?m)^shown %s( %d)?$`, regexp.QuoteMeta(name), i+1)).MatchString(scripts.String()) {
				t.Errorf("no testdata/script/docs_*.txtar has the line: shown %s %d", name, i+1)
			}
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
