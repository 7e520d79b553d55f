package mcp_test

import (
	"fmt"
	"testing"

	"neuralis/internal/kernel"
	"neuralis/internal/mcp"
	"neuralis/internal/sandbox"
	"neuralis/internal/sandbox/scenario"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func load(t *testing.T, dir string) *kernel.Package {
	pkg, err := kernel.Load(t.Context(), vfs.New(nil), dir, kernel.Declared)
	testenv.Must(t, err)
	return pkg
}

func namesIn(listing mcp.Listing) string {
	var names []string
	for _, tool := range listing.Tools {
		names = append(names, tool.Name)
	}
	for _, prompt := range listing.Prompts {
		names = append(names, prompt.Name)
	}
	for _, resource := range listing.Resources {
		names = append(names, resource.Name)
	}
	return fmt.Sprint(names)
}

func TestWhatFeaturesAdmit(t *testing.T) {
	dir := testenv.Dir(t, files{
		"package.json": `{"name": "demo", "neuralis": {"requires": {"accessFeature": "demo.use"},
			"commands": [{"id": "wipe", "requires": {"features": ["demo.admin"]}}]}}`,
		"commands/wipe.md":            markdown("", "Wipe."),
		"skills/a/SKILL.md":           markdown("name: a", "A."),
		"skills/a/prod.env":           "KEY=1",
		"CLAUDE.local.md":             "Mine.",
		"skills/a/id_rsa":             "",
		"skills/a/inner/SKILL.md":     markdown("name: inner\nrequiredFeatures: [demo.admin]", "Inner."),
		"skills/a/inner/private.txt":  "",
		"skills/a/references/open.md": "",
	})
	testenv.Link(t, dir, files{"skills/a/harmless.txt": "prod.env"})
	pkg := load(t, dir)
	holding := func(features ...string) sandbox.Session {
		return sandbox.Session{Features: append([]string{}, features...)}
	}
	const open = "[a skills/a/SKILL.md skills/a/references/open.md]"
	const all = "[wipe a inner skills/a/SKILL.md skills/a/inner/SKILL.md skills/a/inner/private.txt skills/a/references/open.md]"
	for _, c := range []struct {
		settings sandbox.Settings
		caller   sandbox.Session
		want     string
	}{
		{want: all},
		{caller: holding(), want: "[]"},
		{caller: holding("demo.admin"), want: "[]"},
		{caller: holding("demo.use"), want: open},
		{settings: sandbox.Settings{Scenario: &scenario.Scenario{Session: holding("demo.use")}}, want: open},
		{settings: sandbox.Settings{Session: holding()}, caller: holding("*"), want: all},
	} {
		if got := namesIn(mcp.Describe(pkg, c.settings, c.caller)); got != c.want {
			t.Errorf("for %v:\ngot  %s\nwant %s", c, got, c.want)
		}
	}
}

func TestAFileThatGitIgnoresIsNotOffered(t *testing.T) {
	dir := testenv.Dir(t, files{
		"package.json":             `{"name": "demo", "neuralis": {}}`,
		".gitignore":               "clients.csv\r\nskills/made/\r\n",
		"skills/a/SKILL.md":        markdown("name: a", "A."),
		"skills/a/clients.csv":     "",
		"skills/a/open.csv":        "",
		"skills/made/SKILL.md":     markdown("name: made", "Made."),
		"skills/made/examples.txt": "",
	})
	testenv.Link(t, dir, files{"skills/a/list.csv": "clients.csv"})
	const want = "[a made skills/a/SKILL.md skills/a/open.csv skills/made/SKILL.md skills/made/examples.txt]"
	if got := namesIn(mcp.Describe(load(t, dir), sandbox.Settings{}, sandbox.Session{})); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestSizeCountsWhatIsAlwaysSent(t *testing.T) {
	listing := mcp.Describe(load(t, testenv.Dir(t, files{
		"package.json":      `{"name": "demo", "description": "Not this.", "neuralis": {"descriptionForModel": "é"}}`,
		"tools/t.json":      `{"type": "object", "description": "D", "x-neuralis": {}}`,
		"skills/a/SKILL.md": markdown("name: a", "A body."),
	})), sandbox.Settings{}, sandbox.Session{})
	want := len("é" + "t" + "D" + `{"type":"object","description":"D"}` + "a" + "For a test.")
	if listing.Size != want || listing.Prompts[0].Size != len("A body.") {
		t.Errorf("the size is %d, not %d; the prompt's is %d", listing.Size, want, listing.Prompts[0].Size)
	}
}
