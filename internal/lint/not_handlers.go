package lint

import (
	"path"
	"slices"
	"strings"

	"neuralis/internal/build/bundle"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/kernel/routes"
)

var otherScriptExtensions = []string{".js", ".mjs", ".cjs", ".jsx", ".tsx", ".mts", ".cts"}

// noteNonHandlers notes each script that only its extension keeps from being a handler. The program is nil without handlers.
func (s *subject) noteNonHandlers(program *bundle.Program) {
	var imported map[string]string
	if program != nil {
		imported = program.Hashes
	}
	for _, folder := range []string{path.Dir(routes.LifecycleFile), routes.ToolFolder, routes.RouteFolder} {
		entries, _ := s.Files.ReadDir(s.Abs(folder)) // the list of handlers reports a folder that cannot be read
		for _, entry := range entries {
			file, extension := path.Join(folder, entry.Name()), path.Ext(entry.Name())
			if _, isImported := imported[file]; isImported || entry.IsDir() || !slices.Contains(otherScriptExtensions, extension) {
				continue
			}
			handler := strings.TrimSuffix(file, extension) + ".ts"
			wouldLoad := handler == routes.LifecycleFile || folder != path.Dir(routes.LifecycleFile) && routes.IsHandlerName(path.Base(handler))
			if wouldLoad && !s.Files.Exists(s.Abs(handler)) {
				s.findings.Add(ruleCodeNotAHandler.At(diag.InFile(s.Abs(file)), "this file is not built: a handler's name ends in .ts, and nothing imports it").
					WithHint("rename it to %s", diag.Printable(handler)))
			}
		}
	}
}

var ruleCodeNotAHandler = diag.Define(diag.Rule{
	ID: "code/not-a-handler", Basis: diag.Spec, Check: diag.Note,
	Summary:     "A script lies where a handler would, and is not a .ts file",
	Explanation: "Only .ts files are tools, routes or the lifecycle. Any other script is built only if one of those imports it.",
	Failing:     example.PairedTool(example.EchoHandler).And(example.File("src/lifecycle.js", "export function init() {}")),
	Passing:     example.PairedTool(example.EchoHandler).And(example.File("src/lifecycle.ts", "export function init() {}")),
})
