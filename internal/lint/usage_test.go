package lint

import (
	"slices"
	"strings"
	"testing"

	"neuralis/internal/build/bundle"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func TestAStarMatchesEachNamedMember(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"src/tools/a.ts": `const { env } = process;
		export default (args) => [process.env.A, env.B, globalThis.process.env.C, env[args.name], args.env.D, typeof env.E];`})
	program, err := bundle.New(t.Context(), vfs.New(nil), dir, routes.Handlers{Tools: []string{"src/tools/a.ts"}}, bundle.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, use := range findUses(program, "process.env.*") {
		got = append(got, use.Name+" at "+use.Place.Text())
	}
	if want := []string{"process.env.A at A", "process.env.B at B", "process.env.C at C"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNoFileHidesAUse(t *testing.T) {
	t.Parallel()
	for code, want := range map[string]int{
		"var text = `\n\n// node_modules/a/index.js\n`; fetch(text);":                              2,
		"var text = `\nvar fetch = 1;\n`; fetch(text);":                                            2,
		"function f(a, a) { return globalThis.fetch(a) } exports.f = f;":                           2,
		"exports.a = [{ fetch: 1 }, process.env.A, fetch(x" + strings.Repeat(" + x", 1100) + ")];": 3,
	} {
		dir := testenv.Dir(t, map[string]string{"src/a.cjs": code, "src/tools/a.ts": `import "../a.cjs"; export default (_, { fs }) => fs.read("a");`})
		program, err := bundle.New(t.Context(), vfs.New(nil), dir, routes.Handlers{Tools: []string{"src/tools/a.ts"}}, bundle.Options{})
		testenv.Must(t, err)
		if got := findUses(program, "fetch", "process.env.*", "ctx.fs.read"); len(got) != want {
			t.Errorf("%.60s has the uses %v, want %d", code, got, want)
		}
	}
}
