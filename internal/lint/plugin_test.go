package lint

import (
	"slices"
	"strings"
	"testing"
)

func TestAPluginsUnusedParts(t *testing.T) {
	const servers = `{"mcpServers": {"tracker": {"url": "https://example.com"}}}`
	plugin := func(manifest string, more files) files {
		return with(files{".claude-plugin/plugin.json": manifest}, more)
	}
	for label, c := range map[string]struct {
		tree files
		want []string // the text at each finding's place, and a part of its message
	}{
		"inline":        {plugin(`{"hooks": {"Stop": []}, "mcpServers": "./servers.json", "lspServers": {}}`, nil), []string{`"hooks" hooks`, `"mcpServers" MCP`}},
		"named twice":   {plugin(`{"mcpServers": "./.mcp.json"}`, files{".mcp.json": servers}), []string{`"mcpServers" MCP`}},
		"malformed":     {plugin(`{}`, files{"hooks/hooks.json": "{"}), []string{" hooks"}},
		"empty":         {plugin(`{}`, files{"hooks/hooks.json": `{"hooks": {}}`, ".mcp.json": `{"mcpServers": {}}`}), nil},
		"folders":       {plugin(`{}`, files{"bin/a": "", "commands/a.md": "A", "commands/git/b.md": "B", "output-styles/c.md": "C"}), []string{" PATH", " command", " styles"}},
		"gemini":        {files{"gemini-extension.json": `{"contextFileName": "NOTES.md"}`, "commands/a.toml": ""}, []string{" command", `"NOTES.md" context`}},
		"nested":        {files{"p/plugin.json": `{}`, "p/commands/a.md": "A", "p/.mcp.json": servers}, []string{`"mcpServers" MCP`}},
		"frontmatter":   {files{"agents/a.md": "---\nname: a\nhooks:\n  Stop: x\n---\n"}, []string{"hooks hooks"}},
		"a used server": {with(skillWith("d", "Call mcp__tracker__find."), files{".mcp.json": servers}), []string{`"mcpServers" MCP`}},
		"variables":     {skillWith("d", "$CLAUDE_SKILL_DIR/a ${CLAUDE_SKILL_DIR}/b ${CLAUDE_PLUGIN_ROOT:-.} ${SKILL_DIR} ${HOME}"), []string{"$CLAUDE_SKILL_DIR fill"}},
		"a bundle":      {plugin(`{}`, with(skillWith("d", ""), files{"skills/a/more.md": "${CLAUDE_PLUGIN_DATA}"})), []string{"${CLAUDE_PLUGIN_DATA} fill"}},
		"no plugin": {with(skillWith("d", ""), files{
			".mcp.json": servers, "hooks/useNotes.ts": "", "hooks.json": `{"a": 1}`, "settings.json": `{"a": 1}`, "bin/a": "", "AGENTS.md": "${CLAUDE_PLUGIN_ROOT}",
		}), nil},
	} {
		var got []string
		for _, finding := range checkFiles(t, with(c.tree, files{"package.json": manifestWith("")})) {
			got = append(got, finding.Place.Text()+" "+finding.Message)
		}
		if !slices.EqualFunc(got, c.want, func(got, want string) bool {
			place, word, _ := strings.Cut(want, " ")
			return strings.HasPrefix(got, place+" ") && strings.Contains(got[len(place):], word)
		}) {
			t.Errorf("%s: got %q, want %q", label, got, c.want)
		}
	}
}
