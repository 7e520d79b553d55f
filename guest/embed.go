// Package guest holds the TypeScript that runs inside a module: the Extism API
// (extism/), the web globals (web/) and the package development kit (pdk/).
package guest

import (
	"embed"
	"io/fs"
)

//go:embed extism */*.ts */*/*.ts web/globals.json
var sources embed.FS

// FS holds the sources, under names such as "extism/native.ts".
var FS fs.FS = sources
