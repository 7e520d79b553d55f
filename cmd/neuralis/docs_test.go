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

// An example is one block of a page: its commands, and the lines that it shows them printing.
type example struct {
	commands string
	output   []string
}

// shownBlocks gives each `sh` block of a page, and each `console` block, whose commands follow a prompt.
// A block after "Save this as `FILE`:" becomes a command that writes the file.
func shownBlocks(page string) []example {
	var blocks []example
	for _, block := range shownBlock.FindAllStringSubmatch(page, -1) {
		file, language, text := block[1], block[2], block[3]
		if file != "" {
			blocks = append(blocks, example{commands: fmt.Sprintf("cat >'%s' <<'END'\n%sEND\n", file, text)})
			continue
		}
		var found example
		for line := range strings.Lines(text) {
			if command, prompted := strings.CutPrefix(line, "$ "); prompted || language == "sh" {
				found.commands += command
			} else {
				found.output = append(found.output, strings.TrimSuffix(line, "\n"))
			}
		}
		blocks = append(blocks, found)
	}
	return blocks
}

// shown PAGE [N] runs the commands that a page shows, or those of its Nth block, in one shell. Each must succeed,
// and each line of output that the page shows must be printed. In such a line, … stands for any text.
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
	var commands strings.Builder
	for _, block := range blocks {
		commands.WriteString(block.commands)
	}
	endless := regexp.MustCompile(`(?m)^neuralis (dev|.* --watch)\b`)
	script := endless.ReplaceAllString(commands.String(), "in_background $0")
	ts.Check(ts.Exec("bash", "-c", ts.ReadFile(path.Join(testenv.Root(), "testdata", "shown.bash"))+script))
	printed := ts.ReadFile("stdout") + "\n" + ts.ReadFile("stderr")
	for _, block := range blocks {
		for _, line := range block.output {
			if !regexp.MustCompile("(?m)^" + strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*") + "$").MatchString(printed) {
				ts.Fatalf("%s shows a line that was not printed: %s", args[0], line)
			}
		}
	}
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
