package ui

import (
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/jsast"
	"neuralis/internal/vfs"
)

// rootAddressPlugin leaves a stylesheet's url("/logo.svg") to the browser, which asks the host for it.
var rootAddressPlugin = api.Plugin{Name: "root-addresses", Setup: func(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: "^/"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		if args.Kind == api.ResolveCSSURLToken || args.Kind == api.ResolveCSSImportRule {
			return api.OnResolveResult{Path: args.Path, External: true}, nil
		}
		return api.OnResolveResult{}, nil
	})
}}

// rewritePlugin loads the given texts in place of the files at their paths.
func rewritePlugin(texts map[string]string) api.Plugin {
	return api.Plugin{Name: "assets", Setup: func(build api.PluginBuild) {
		build.OnLoad(api.OnLoadOptions{Filter: "^", Namespace: "file"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			if text, ok := texts[args.Path]; ok && len(args.With) == 0 {
				return api.OnLoadResult{Contents: &text, Loader: api.LoaderDefault}, nil
			}
			return api.OnLoadResult{}, nil
		})
	}}
}

// assetAddress returns the first argument of a `new URL(…, import.meta.url)`, and nil for any other call.
func assetAddress(call *js.NewExpr) js.IExpr {
	if call.Args != nil && len(call.Args.List) == 2 && jsast.Name(call.X) == "URL" && probeIn(call.Args.List[1].Value) == "import.meta.url" {
		return call.Args.List[0].Value
	}
	return nil
}

// inlineAssets returns the script with an import in place of each image's or font's address, and reports the other files.
// The imports go last and each name is padded, so that esbuild's messages keep their places.
func (s *scanned) inlineAssets(files *vfs.Files, findings *diag.List) string {
	var edits []diag.Edit
	var imports strings.Builder
	for call := range jsast.All[*js.NewExpr](s.script.Tree) {
		address := assetAddress(call)
		literal := jsast.LeadingString(address)
		if literal == nil {
			continue
		}
		start := s.offsetOf(literal, 0)
		rest := s.source.Text[start:]
		if rest == "" || !strings.ContainsAny(rest[:1], "\"'`") {
			continue
		}
		written, _, _ := strings.Cut(rest[1:], rest[:1])
		place := s.source.Span(start, start+len(written)+2)
		parsed, err := url.Parse(written)
		if err != nil || parsed.IsAbs() || strings.HasPrefix(written, "/") || strings.HasPrefix(written, "${") {
			continue
		}
		switch extension := strings.ToLower(path.Ext(parsed.Path)); {
		case jsast.Literal(address) == nil:
			s.reportLost(findings, place, "its name is computed", "write one `new URL` or import for each file, and choose among those")
		case parsed.Path == "" || extension == "." || strings.HasSuffix(parsed.Path, "/"): // a folder, or the module itself
		case !slices.Contains(inlined, extension):
			s.reportLost(findings, place, "only images and fonts are inlined", "import the file, or fetch it from a route; start a worker from a Blob of its source")
		case !files.Exists(filepath.Join(filepath.Dir(s.source.Path), filepath.FromSlash(parsed.Path))):
			s.reportLost(findings, place, "there is no such file", "check the spelling and the letter case; the path starts at this file")
		default:
			name := fmt.Sprintf("$nA%d", len(edits))
			fmt.Fprintf(&imports, "\nimport %s from %s;", name, document.QuoteJSON("./"+parsed.Path))
			if parsed.Fragment != "" {
				name += "+" + document.QuoteJSON("#"+parsed.EscapedFragment())
			}
			edits = append(edits, diag.Edit{Start: place.Start, End: place.End, Text: fmt.Sprintf("%-*s", place.End-place.Start, name)})
		}
	}
	return document.Apply(s.source.Text, edits...) + imports.String()
}

func (s *scanned) reportLost(findings *diag.List, place diag.Place, reason, hint string) {
	rule := ruleUILostAsset
	if s.isDependency {
		rule, hint = ruleUIDependencyAsset, "if the dependency takes the file's address as an option, serve the file from a route"
	}
	findings.Add(rule.At(place, "the module cannot load %s: %s", diag.Quote(strings.Trim(place.Text(), "\"'`")), reason).WithHint("%s", hint))
}

var (
	ruleUILostAsset = diag.Define(diag.Rule{
		ID: "ui/lost-asset", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: example.BuildUI,
		Summary:     "A file that new URL(…, import.meta.url) names is not in the module",
		Explanation: "The build writes only scripts and a stylesheet. An image or a font that is named so becomes a data URL; a worker, any other file or a computed name would be a 404.",
		Failing:     example.UISource(`export const worker = new Worker(new URL("./worker.ts", import.meta.url));`),
		Passing:     example.UISource(`export const logo = new URL("./logo.svg", import.meta.url);`).And(example.File("app/logo.svg", "<svg/>")),
	})
	ruleUIDependencyAsset = diag.Define(diag.Rule{
		ID: "ui/dependency-asset", Basis: diag.Inference, Validate: diag.Warning, Check: diag.Warning, Command: example.BuildUI,
		Summary:     "A dependency names a file beside itself that is not in the module",
		Explanation: "As ui/lost-asset, but the dependency may use the address only as a default.",
		Failing:     example.UISource(`export { engine } from "codec";`).And(example.File("node_modules/codec/index.js", `export const engine = new URL("codec.wasm", import.meta.url);`)),
		Passing:     example.UISource(`export { engine } from "codec";`).And(example.File("node_modules/codec/index.js", `export const engine = "/codec.wasm";`)),
	})
)
