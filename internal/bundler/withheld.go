package bundler

import (
	"encoding/json"
	"iter"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/jsast"
	"neuralis/internal/secret"
	"neuralis/internal/vfs"
)

// beforeLoad refuses a withheld file. esbuild puts the error at the import.
func (g *specialGuard) beforeLoad(args api.OnLoadArgs) (api.OnLoadResult, error) {
	args.Path = vfs.WithoutVirtual(args.Path)
	name, use := RelativeName(g.root, args.Path), vfs.AsCode
	if len(args.With) > 0 || filepath.Ext(name) == ".json" {
		use = vfs.AsData
	} else if IsDependency(name) && jsast.IsScript(name) {
		return api.OnLoadResult{}, nil // the rule admits these, and a bundle may have thousands
	}
	withheld := g.files.CheckReference(g.shown(args.Path), use)
	if withheld == nil {
		return api.OnLoadResult{}, nil
	}
	g.files.Expect(g.shown(args.Path))
	return api.OnLoadResult{Errors: withheldMessage(name, withheld)}, nil
}

// refuseLinkName refuses a link with a private name, such as .env, since beforeLoad sees only the name of its target.
func (g *specialGuard) refuseLinkName(args api.OnResolveArgs) []api.Message {
	if !strings.HasPrefix(args.Path, ".") || IsDependency(filepath.ToSlash(args.Importer)) {
		return nil
	}
	path := pathFrom(args.ResolveDir, args.Path)
	if _, notLink := os.Readlink(path); notLink != nil {
		return nil
	}
	name := RelativeName(g.root, path)
	if reason := vfs.WhyPrivate(name); reason != "" {
		return withheldMessage(name, &vfs.WithheldError{Reason: reason, Hint: secret.Advice})
	}
	return nil
}

func withheldFinding(place diag.Place, name string, withheld *vfs.WithheldError) diag.Finding {
	return document.RuleFileWithheld.At(place, "%s is not read: %s", diag.QuotePath(name), withheld.Reason).WithHint("%s", withheld.Hint)
}

func withheldMessage(name string, withheld *vfs.WithheldError) []api.Message {
	finding := withheldFinding(diag.Place{}, name, withheld)
	return []api.Message{{Text: finding.Message, Notes: []api.Note{{Text: finding.Hint}}, Detail: finding.Rule}}
}

// sourceMapsOf yields each comment in a file that names a source map, and that map's path. esbuild opens one of them itself.
func sourceMapsOf(path, text string) iter.Seq2[string, string] {
	const mark = " sourceMappingURL="
	return func(yield func(string, string) bool) {
		for _, rest, found := strings.Cut(text, mark); found; _, rest, found = strings.Cut(rest, mark) {
			address := rest
			if end := strings.IndexAny(rest, " \t\r\n*\u2028\u2029"); end >= 0 {
				address = rest[:end]
			}
			if parsed, err := url.Parse(address); err == nil && parsed.Path != "" && !yield(mark+address, pathFrom(filepath.Dir(path), parsed.Path)) {
				return
			}
		}
	}
}

// dropWithheldSources removes withheld files from the output's source maps. esbuild copies in any file that an input's map lists.
func (g *specialGuard) dropWithheldSources(outputs []api.OutputFile) {
	for i, output := range outputs {
		var members map[string]any
		if filepath.Ext(output.Path) != ".map" || json.Unmarshal(output.Contents, &members) != nil {
			continue
		}
		sources, _ := members["sources"].([]any)
		contents, _ := members["sourcesContent"].([]any)
		for j := range min(len(sources), len(contents)) {
			source, _ := sources[j].(string)
			if address, err := url.Parse(source); err == nil && address.Path != "" {
				source = address.Path
			}
			if g.files.CheckReference(pathFrom(filepath.Dir(output.Path), source), vfs.AsCode) != nil {
				contents[j] = nil
				outputs[i].Contents, _ = json.Marshal(members) // it came from JSON
			}
		}
	}
}
