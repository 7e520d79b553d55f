// Package guest holds the TypeScript that runs inside a module: our compiler's prelude
// (extism/), the runtime layer (layer/) with its basic globals (web/), and the package development kit (pdk/).
package guest

import (
	"embed"
	"io/fs"
)

//go:embed */*.ts */*/*.ts */*/*/*.ts
var sources embed.FS

// FS holds the sources, under names such as "extism/native.ts".
var FS fs.FS = sources
