package build

// This file writes a package's code in the plainest form that the host's specification shows, so that the
// host's own builder cannot get it wrong: one shared file with all the code, and a thin file for each handler.

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"neuralis/internal/build/layer"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
)

// PortableFolder is what portable source takes the place of.
const PortableFolder = "src"

// sharedName is CommonJS whatever package.json says, so that a host's bundler gives its variables a scope of their own.
const sharedName = "bundle.cjs"

// PortableBundle is the path of that file within a package.
const PortableBundle = PortableFolder + "/" + sharedName

const header = "// Written by neuralis. Edit the package's source, not this file.\n"

// portable returns portable source, by its paths within the package, with the shared file last. The code must have passed Analyse.
func (s Sources) portable(script []byte) (files []safewrite.File) {
	add := func(path, text string) {
		files = append(files, safewrite.File{Path: path, Data: []byte(header + text)})
	}
	// The routes of a secret reach ctx only through init, whether or not the author has one.
	if s.Handlers.Lifecycle != "" || layer.UsesSecrets(s.Program.Source) {
		add(routes.LifecycleFile, lifecycleText)
	}
	for _, file := range s.Handlers.Tools {
		add(file, fmt.Sprintf(toolText, document.QuoteJSON(routes.Name(file))))
	}
	for _, route := range s.Routes {
		add(route.File, routeText(route))
	}
	add(PortableBundle, string(script))
	return files
}

const lifecycleText = `import { callInit } from "./` + sharedName + `";

export async function init(ctx: unknown) {
  return callInit(ctx);
}
`

const toolText = `import { callTool } from "../` + sharedName + `";

export default async function (args: unknown, ctx: unknown) {
  return callTool(%s, args, ctx);
}
`

const methodText = `
export async function %[1]s(req: unknown, state: unknown) {
  return callRoute(%[2]s, "%[1]s", req, state);
}
`

// routeText writes the gate as a literal: the host's reader may be a regular expression, and a gate that it misses leaves a route open.
func routeText(route routes.Route) string {
	var text strings.Builder
	text.WriteString(`import { callRoute } from "../` + sharedName + "\";\n\n")
	fmt.Fprintf(&text, "export const pattern = %s;\n", document.QuoteJSON(strings.Join(routes.Segments(route.Pattern), "/")))
	if route.Feature != "" {
		fmt.Fprintf(&text, "export const feature = %s;\n", document.QuoteJSON(route.Feature))
	}
	for _, method := range route.Methods {
		fmt.Fprintf(&text, methodText, method, document.QuoteJSON(route.File))
	}
	return text.String()
}

// portableLicences is the path, within a package, of the licence texts that ship beside portable source.
const portableLicences = PortableFolder + "/" + sharedName + ".LICENSE.txt"

// hasPortableSource reports whether the code of the package in dir is portable source.
func hasPortableSource(files *vfs.Files, dir string) bool {
	text, _ := files.ReadFile(filepath.Join(dir, PortableFolder, sharedName), math.MaxInt32) // most packages have no such file
	return strings.HasPrefix(strings.TrimPrefix(text, diag.BOM), strings.TrimSpace(header))
}
