package wasm

import "embed"

// Source is this package's own code, for a hash that must change whenever the modules that it writes could.
//
//go:embed *.go
var Source embed.FS
