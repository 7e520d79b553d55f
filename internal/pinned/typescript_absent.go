//go:build !embedengine || !((linux || darwin || windows) && (amd64 || arm64))

package pinned

var embeddedTypeScript string
