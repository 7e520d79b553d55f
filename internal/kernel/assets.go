package kernel

import (
	"path"
	"slices"
	"strings"
)

// What the host's asset route serves. Past a cap, it answers 404.
const (
	MaxAssetSize = 2 << 20
	MaxPageSize  = 8 << 20
	MaxPageFiles = 64
	MaxDockImage = 256 << 10
)

// SubresourceTypes are the extensions that a bundle's page can load. HTML is served only as the entry.
var SubresourceTypes = []string{"css", "js", "mjs", "map", "json", "png", "jpg", "jpeg", "gif", "svg", "webp", "ico", "woff", "woff2", "ttf", "otf", "txt"}

// IsSubresource reports whether a file has one of SubresourceTypes, in any case.
func IsSubresource(file string) bool {
	return slices.Contains(SubresourceTypes, strings.TrimPrefix(strings.ToLower(path.Ext(file)), "."))
}
