package lint

import (
	"strings"
	"testing"
)

func skillWith(description, body string) files {
	return files{"package.json": manifestWith(""), "skills/a/SKILL.md": "---\r\nname: a\r\ndescription: " + description + "\r\n---\r\n" + body}
}

func TestDescriptionIsCountedInCharacters(t *testing.T) {
	expect(t, skillWith(strings.Repeat("語", 1024), ""))
	findings := checkFiles(t, skillWith(strings.Repeat("語", 1025), ""))
	if len(findings) != 1 || findings[0].Message != "the description has 1025 characters, and the limit is 1024" {
		t.Errorf("got %+v", findings)
	}
}

func TestLinks(t *testing.T) {
	beside := files{"skills/a/my notes.md": "[back](SKILL.md) [on](deep/gone.md)", "skills/a/b.txt": "", "skills/a/unlinked.md": "[x](gone.md)"}
	for body, want := range map[string][]string{
		"[a](b.txt#top) [b](https://example.com/x.md) [c](#top) [d](url) [e](${SKILL_DIR}/x.md) [f](mailto:a@example.com) [g](../a/)": nil,
		"`[a](gone.md)`\r\n\r\n```md\r\n[a](gone.md)\r\n```\r\n":                                                                      nil,
		"語 ![a](gone.png \"title\")":            {"content/broken-link gone.png"},
		"[a][one]\r\n\r\n[one]: gone.md\r\n":    {"content/broken-link "},
		"[a](../../../outside.md)":              {"content/broken-link ../../../outside.md"},
		"[a](my%20notes.md) [b](<my notes.md>)": {"content/broken-link deep/gone.md"},
	} {
		expect(t, with(skillWith("d", body), beside), want...)
	}
}

func TestUnclosedFrontmatterIsOneFinding(t *testing.T) {
	const unclosed = "---\nname: a\ndescription: d\n"
	expect(t, files{"skills/a/SKILL.md": unclosed, "rules/b.md": unclosed}, "frontmatter/unclosed", "frontmatter/unclosed")
}

func TestAFileThatTheRootSkillNamesIsNotMissed(t *testing.T) {
	expect(t, files{
		"SKILL.md": "---\nname: a\ndescription: d\n---\nRead `agents/judge.md` first.", "agents/judge.md": "Judge", "agents/other.md": "Other",
	}, "content/not-admitted Other")
}
