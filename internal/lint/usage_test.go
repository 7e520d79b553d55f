package lint

import (
	"slices"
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
		got = append(got, use.Path+" at "+use.Place.Text())
	}
	if want := []string{"process.env.A at A", "process.env.B at B", "process.env.C at C"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
