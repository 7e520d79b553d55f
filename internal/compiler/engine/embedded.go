//go:build embedengine

package engine

import _ "embed"

// `go run ./internal/compiler/engine/fetch` fills the folder.
//
//go:embed fetched/quickjs.wasm
var embedded []byte
