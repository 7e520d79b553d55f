package ui

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/jsast"
)

// probe is the object whose members esbuild writes in place of the names that a scan looks for.
// esbuild knows which uses are a local variable's, and a member's name has a position in the parsed output.
const probe = "neuralis$probe"

// probed has each name that a scan looks for, by its member of the probe.
var probed = map[string]string{
	"url": "import.meta.url", "env": "import.meta.env",
	"process": "process", "Buffer": "Buffer", "dirname": "__dirname", "filename": "__filename",
}

var scriptLoaders = map[string]api.Loader{
	".ts": api.LoaderTS, ".mts": api.LoaderTS, ".cts": api.LoaderTS, ".tsx": api.LoaderTSX,
	".js": api.LoaderJSX, ".jsx": api.LoaderJSX, ".mjs": api.LoaderJS, ".cjs": api.LoaderJS,
}

var nodeNames = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(process|Buffer|__dirname|__filename)\b`) })

// A scanned is one bundled script, parsed with the probe in it.
type scanned struct {
	source       *diag.Source
	isDependency bool
	script       *jsast.Script
	origins      bundler.SourceMap
}

// scan parses an input. It returns nil for one that is no script, or has none of the probed names.
func (m *metafile) scan(input string) *scanned {
	loader, isScript := scriptLoaders[filepath.Ext(m.file(input))]
	if !isScript {
		return nil
	}
	file := &scanned{source: m.read(input), isDependency: bundler.IsDependency(input)}
	text := strings.ReplaceAll(file.source.Text, "process.env.NODE_ENV", "")
	if !strings.Contains(text, "import.meta") && !strings.Contains(text, "process.env") && (file.isDependency || !nodeNames().MatchString(text)) {
		return nil
	}
	define := map[string]string{"process.env.NODE_ENV": `"production"`}
	for member, name := range probed {
		define[name] = probe + "." + member
	}
	output := api.Transform(file.source.Text, api.TransformOptions{
		Loader: loader, Target: api.ES2022, Define: define, Sourcemap: api.SourceMapExternal, SourcesContent: api.SourcesContentExclude,
	})
	var err error
	if file.script, err = jsast.Parse(output.Code); err != nil || len(output.Errors) > 0 {
		return nil // it was bundled, so the fault is not the file's
	}
	file.origins = bundler.NewSourceMap(string(output.Code), output.Map)
	return file
}

// offsetOf finds where a token of the parsed output, or a point some bytes before it, came from.
func (s *scanned) offsetOf(token []byte, before int) int {
	offset, _ := s.script.Offset(token)
	origin, _ := s.origins.AtOffset(offset - before)
	return origin.Offset(s.source)
}

// probeIn returns the name that an expression stands for if it is a member of the probe, and otherwise "".
func probeIn(expression js.INode) string {
	if object, key := jsast.Member(expression); jsast.Global(object) == probe {
		return probed[string(jsast.Literal(key))]
	}
	return ""
}

// checkScripts scans the inputs that outlived tree shaking. It returns their findings, and by path the new text of those that name assets.
func checkScripts(meta *metafile) (findings diag.List, rewritten map[string]string) {
	rewritten = map[string]string{}
	seen := map[string]bool{}
	for _, output := range meta.Outputs {
		for input, use := range output.Inputs {
			if use.BytesInOutput == 0 || seen[input] {
				continue
			}
			seen[input] = true
			if file := meta.scan(input); file != nil {
				findings.Add(file.checkEnvironment()...)
				if text := file.inlineAssets(meta.source, &findings); text != file.source.Text {
					rewritten[meta.file(input)] = text
				}
			}
		}
	}
	return findings, rewritten
}
