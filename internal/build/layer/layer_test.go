package layer

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/guest"
	"neuralis/internal/bundler"
	"neuralis/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

var sample = table{
	{Name: "top", File: "top.ts", Globals: []string{"Top"}, Needs: []string{"base"}},
	{Name: "base", File: "base.ts", Globals: []string{"Base"}},
	{Name: "member", File: "base.ts", Uses: []string{".shout", "crypto.subtle"}},
	{Name: "path", File: "path.ts", Modules: []string{"path"}},
}

var sampleFiles = fstest.MapFS{
	"layer/top.ts":  {Data: []byte("export class Top extends Base { static kind = 1 }")},
	"layer/base.ts": {Data: []byte("export class Base {}")},
	"layer/path.ts": {Data: []byte("export default { sep: '/' };")},
}

func TestReach(t *testing.T) {
	for source, want := range map[string]string{
		"new Top()":                            "top",
		"root.Top":                             "top",
		"root['Top']":                          "top",
		"const { Top: T } = root":              "top",
		"({ Top: T } = root)":                  "top",
		"x?.shout()":                           "member",
		"const { subtle } = globalThis.crypto": "member",
		"Top +":                                "top",
		"x.subtle; shout()":                    "",
		"class Top {}; new Top()":              "",
		"f({ shout: 1 }, 'the Top') // Top":    "",
	} {
		if got := strings.Join(sample.reachedBy(t.Context(), []byte(source)), " "); got != want {
			t.Errorf("%s reaches %q", source, got)
		}
	}
}

func runSample(t *testing.T, files map[string]string) string {
	t.Helper()
	options := bundler.GuestOptions(testenv.Dir(t, files))
	options.EntryPoints, options.Plugins = []string{"./main.js"}, []api.Plugin{sample.plugin()}
	options.Format, options.Banner = api.FormatIIFE, map[string]string{"js": "require = undefined;"}
	result := api.Build(options)
	if len(result.Errors) > 0 {
		t.Fatal(result.Errors)
	}
	script, err := sample.add(t.Context(), sampleFiles, result.OutputFiles[0].Contents)
	testenv.Must(t, err)
	output, err := exec.CommandContext(t.Context(), "node", "-e", string(script)).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return strings.TrimSpace(string(output))
}

func TestFeaturesRunFirstAndAfterTheirNeeds(t *testing.T) {
	if got := runSample(t, map[string]string{"main.js": "console.log(Top.name, Object.getPrototypeOf(Top).name)"}); got != "Top Base" {
		t.Errorf("got %q", got)
	}
}

func TestModules(t *testing.T) {
	for _, c := range []struct{ main, installed, want string }{
		{"import path, { sep } from 'node:path'; console.log(sep, path.sep)", "", "/ /"},
		{"console.log(require('path').sep)", "", "/"},
		{"console.log(require('path').sep, require('node:path').sep)", "exports.sep = 'own'", "/ /"},
		{"try { console.log(require('path').sep) } catch { console.log('fallback') }", "", "fallback"},
		{"try { throw 1 } catch { console.log(require('path').sep) }", "", "/"},
		{"import { sep } from 'path'; console.log(typeof __neuralis.modules.path)", "", "undefined"},
	} {
		files := map[string]string{"main.js": c.main}
		if c.installed != "" {
			files["node_modules/path/index.js"] = c.installed
		}
		if got := runSample(t, files); got != c.want {
			t.Errorf("%s prints %q", c.main, got)
		}
	}
}

// Each is bundled alone, which shows a need or a package that its row leaves out.
func TestEveryFeatureBundles(t *testing.T) {
	for i, feature := range Features {
		if slices.IndexFunc(Features, func(f Feature) bool { return f.Name == feature.Name }) != i {
			t.Errorf("two features are called %s", feature.Name)
		}
		features, err := table(Features).withNeeds([]string{feature.Name})
		if err == nil {
			_, err = features.bundle(t.Context(), guest.FS)
		}
		if err != nil {
			t.Errorf("%s: %v", feature.Name, err)
		}
	}
}
