package bundler_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/bundler"
	"neuralis/internal/testenv"
)

func TestAnOptionalDependencyMayBeAbsent(t *testing.T) {
	const optional = `{"peerDependenciesMeta": {"tracer": {"optional": true}}}`
	for _, c := range []struct{ manifest, tracer, want string }{
		{optional, "", "MODULE_NOT_FOUND"},
		{`{"optionalDependencies": {"tracer": "1"}}`, "", "MODULE_NOT_FOUND"},
		{optional, "export const span = 'traced';", "traced"},
		{`{"peerDependencies": {"tracer": "1"}}`, "", `Could not resolve "tracer"`},
	} {
		files := map[string]string{
			"main.js":                             "import '@acme/sdk';",
			"node_modules/@acme/sdk/package.json": c.manifest,
			"node_modules/@acme/sdk/index.js":     "import('./lib/trace.js').then(({ span }) => console.log(span), (error) => console.log(error.code));",
			"node_modules/@acme/sdk/lib/trace.js": "export { span } from 'tracer';",
		}
		if c.tracer != "" {
			files["node_modules/tracer/index.js"] = c.tracer
		}
		options := bundler.GuestOptions(testenv.Dir(t, files))
		options.EntryPoints, options.Plugins = []string{"./main.js"}, []api.Plugin{bundler.OptionalDependencies()}
		var got string
		if result := api.Build(options); len(result.Errors) > 0 {
			got = result.Errors[0].Text
		} else {
			output, err := exec.CommandContext(t.Context(), "node", "-e", string(result.OutputFiles[0].Contents)).CombinedOutput()
			testenv.Must(t, err)
			got = strings.TrimSpace(string(output))
		}
		if got != c.want {
			t.Errorf("%s gives %q", c.manifest, got)
		}
	}
}
