//go:build !embedengine

package engine

// embedded is empty: only the build tag embedengine puts the engine in the binary.
var embedded []byte
