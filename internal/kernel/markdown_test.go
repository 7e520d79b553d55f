package kernel

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// checkLayout takes, for each path, what should become of the file: "category id group", "dropped", "unmapped" or "".
// A path that ends in "!" names a file with an identity in its frontmatter.
func checkLayout(t *testing.T, others, layout map[string]string) {
	t.Helper()
	for path := range layout {
		name, declared := strings.CutSuffix(path, "!")
		if others[name] = "Text."; declared {
			others[name] = "---\nname: named\n---"
		}
	}
	pkg, got := load(t, others, Declared), map[string]string{}
	for _, m := range slices.Concat(pkg.Skills, pkg.Instructions, pkg.Rules, pkg.Agents, pkg.Docs) {
		got[m.Path] = fmt.Sprint(m.Category, " ", m.ID, " ", m.Group)
	}
	for fate, list := range map[string][]*Markdown{"dropped": pkg.Dropped, "unmapped": pkg.Unmapped} {
		for _, m := range list {
			got[m.Path] = fate
		}
	}
	for path, want := range layout {
		if fate := got[strings.TrimSuffix(path, "!")]; fate != want {
			t.Errorf("%s: got %q, want %q", path, fate, want)
		}
	}
}

func TestRepositoryLayout(t *testing.T) {
	checkLayout(t, map[string]string{
		"plugins/p/.claude-plugin/plugin.json": `{"name": "p"}`, "plugins/docs/plugin.json": "{}", "broken/plugin.json": "{", "npm/package.json": `{"name": "npm"}`,
	}, map[string]string{
		"AGENTS.md": "instruction AGENTS .", ".cursorrules": "rule cursorrules .", "README.md!": "",
		"skills/a/SKILL.md": "skill a .", "skills/a/b/SKILL.md": "skill b .", "skills/a/agents/x.md!": "", "skills/a/AGENTS.md": "",
		"skills/workflows/SKILL.md": "skill workflows .", "workflows/x/SKILL.md": "",
		"commands/go.md": "skill go .", "commands/deep/go.md!": "",
		"rules/a.mdc": "dropped", "rules/b.mdc!": "rule named .", "rules/a.md~!": "", "agents/README.md": "",
		"docs/agents/a.md!": "docs named .", "docs/commands/a.md": "dropped", "docs/README.md!": "", "docs/templates/a.md!": "",
		".cursor/rules/a.mdc": "rule a .cursor", ".cursor/rules/b.md": "dropped", ".other/rules/a.md!": "",
		".github/copilot-instructions.md": "instruction copilot-instructions .github", ".github/a.agent.md!": "agent named .github",
		".claude/deep/agents/a.md!": "agent named .claude",
		"plugins/p/CLAUDE.md":       "instruction CLAUDE plugins/p",
		"kit/instructions/a.md!":    "instruction named kit", "kit/sub/GEMINI.md": "instruction GEMINI kit",
		"lone/SKILL.md": "skill lone lone", "lone/inner/SKILL.md": "skill inner lone",
		"broken/AGENTS.md": "unmapped", "npm/AGENTS.md": "unmapped", "misc/a.agent.md!": "unmapped", "misc/b.agent.md": "dropped",
		"node_modules/x/SKILL.md": "",

		"plugins/docs/agents/a.md!": "agent named plugins/docs", "plugins/docs/commands/go.md": "skill go plugins/docs", "plugins/docs/a.md!": "",
		"docs/.cursor/rules/a.mdc": "rule a docs/.cursor", "plugins/docs/.claude/rules/a.md!": "rule named plugins/docs/.claude",
	})
}

func TestLayoutBesideAManifest(t *testing.T) {
	checkLayout(t, definition(Declared, "").files, map[string]string{
		skillFile: "skill demo .", "agents/a.md!": "agent named .", "misc/AGENTS.md": "instruction AGENTS .", "dist/skills/a/SKILL.md": "", "src/docs/a.md!": "",
	})
}

func TestBundleOrderAndCap(t *testing.T) {
	want := []string{skillFile, "scripts/z.sh", "references/Z.md", "references/a.md", "references/a/b.md", "references/😀", "references/Ａ", "assets/a", "A.md"}
	files := map[string]string{"skills/a/.DS_Store": "", "skills/a/A.md~": "", "skills/a/node_modules/x": ""}
	for i := range maxBundleFiles {
		want = append(want, fmt.Sprintf("more/%02d", i))
	}
	for _, name := range want {
		files["skills/a/"+name] = ""
	}
	skill := load(t, files, Declared).Skills[0]
	if !slices.Equal(skill.Files, want[:maxBundleFiles]) || skill.FilesLeftOut != len(want)-maxBundleFiles {
		t.Errorf("got %q and %d more", skill.Files, skill.FilesLeftOut)
	}
}
