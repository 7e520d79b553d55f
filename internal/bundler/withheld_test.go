package bundler

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func TestASourceMapBringsInNoWithheldFile(t *testing.T) {
	dir := filepath.Join(testenv.Dir(t, map[string]string{
		"notes.txt": "made-up-0042", "p/.env": "made-up-0042", "p/original.ts": "the original",
		"p/index.js":      `import "./named.js"; import "./listed.js";`,
		"p/named.js":      "console.log(1);\n//# sourceMappingURL=.env\n'// sourceMappingURL=decoy'",
		"p/listed.js":     "console.log(2);\n//# sourceMappingURL=listed.js.map",
		"p/listed.js.map": `{"version": 3, "sources": ["original.ts", ".env", "../notes.txt"], "mappings": "AAAA"}`,
	}), "p")
	options := GuestOptions(dir)
	options.EntryPoints, options.Outfile, options.Sourcemap = []string{"./index.js"}, "out/index.js", api.SourceMapLinked
	run, err := Build(t.Context(), vfs.New(nil), dir, options)
	if err != nil || run.Failed() || len(run.Warnings) > 0 {
		t.Fatal(err, run.Errors, run.Warnings)
	}
	if text := string(run.OutputFiles[0].Contents); strings.Contains(text, "made-up") || !strings.Contains(text, "the original") {
		t.Error(text)
	}
}
