// Package templates holds the files that `init`, `add`, `types` and `schema` start from.
//
// Each of wasm/, declarative/, skill/, ui/ and empty/ is a sound package named my-package, which `init` renames
// and joins with common/. The parts in add/ have __MARKS__ for what the user gives.
// api/ is what `add api` writes, and capability/ what `capability init` adds for editors and coding assistants.
package templates

import "embed"

// FS holds the files. Without "all:", the dot-files would be left out.
//
//go:embed all:common wasm declarative skill ui empty add api editor schemas capability
var FS embed.FS
