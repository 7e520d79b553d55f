//go:build embedengine

package pinned

import "embed"

// `go run ./internal/pinned/fetch` fills the folder.
//
//go:embed fetched/*.tgz
var embedded embed.FS
