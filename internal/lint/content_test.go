package lint

import (
	"slices"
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

func TestNotesOnContent(t *testing.T) {
	const skill = "---\nname: a\ndescription: d\n---\n"
	for _, c := range []struct {
		tree files
		want []string // a part of each message
	}{
		{with(skillWith("d", "`references/a.md` `references/b.md#top` `references/b.md` `python ./scripts/run.py -v` `forms/x.pdf` `src/main.ts` `scripts/*.py` `assets/<name>.png`"),
			files{"skills/a/references/a.md": "", "skills/a/forms/y.pdf": ""}), []string{"references/b.md", "scripts/run.py", "forms/x.pdf"}},
		{skillWith("d", "[`references/a.md`](references/a.md)"), []string{"leads to no file"}},
		{skillWith("d", "[a](gone.md)\n\n"+strings.Repeat("- ", 50_000)+"a"), []string{"leads to no file", "not checked from here"}},
		{files{"docs/a.md": "A", "docs/plans/b.md": "B", "docs/c.md": skill}, []string{`2 files in "docs/"`}},
		{files{"skills/.curated/a/SKILL.md": skill, "skills/.curated/b/SKILL.md": skill, "skills/c/SKILL.md": skill, "skills/c/.old/SKILL.md": skill}, []string{`"skills/.curated"`}},
		{files{".kiro/skills/a/SKILL.md": skill, ".vscode/notes.md": ""}, []string{`".kiro"`}},
		{files{".claude-plugin/plugin.json": `{"agents": ["./judge.md"], "skills": "./skills/", "commands": ["./gone"]}`, "judge.md": skill, "skills/a/SKILL.md": skill},
			[]string{"reads no list", "not in the package"}},
	} {
		var got []string
		for _, finding := range checkFiles(t, with(c.tree, files{"package.json": manifestWith("")})) {
			got = append(got, finding.Message)
		}
		if !slices.EqualFunc(got, c.want, strings.Contains) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
