package layer

import (
	"slices"
	"strings"
	"testing"

	"neuralis/internal/compiler"
	"neuralis/internal/pinned"
	"neuralis/internal/testenv"
)

func TestWithTheEngineAlone(t *testing.T) {
	const mentions = `if (typeof ReadableStream === "function") setTimeout(new URLPattern());`
	if names := Dispensable([]byte(mentions)); names != nil {
		t.Errorf("%v are there", names)
	}
	t.Setenv(pinned.Variable, "")
	t.Setenv("NEURALIS_CACHE", t.TempDir())
	t.Setenv("PATH", "")

	script, shortfall, err := Available(t.Context(), []byte(mentions))
	testenv.Must(t, err)
	if !slices.Equal(shortfall.Features, []string{"streams", "URLPattern"}) || !strings.Contains(string(script), "globalThis.setTimeout=") {
		t.Errorf("got %v and %s", shortfall, script)
	}
	if setup, shortfall, err := ForLoneScript(t.Context(), []byte(mentions)); strings.Contains(string(setup), "URLPattern") || err != nil || len(shortfall.Features) != 1 {
		t.Errorf("a lone script gives %v, %v", shortfall, err)
	}
	if _, _, err := Available(t.Context(), []byte(mentions+moduleExpression("path"))); err == nil {
		t.Error("an imported module was left out")
	}
	t.Setenv(compiler.EngineVariable, "")
	if _, _, err := Available(t.Context(), []byte(mentions)); err == nil {
		t.Error("features were left out without the variable")
	}
}
