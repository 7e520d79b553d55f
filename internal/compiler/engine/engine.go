// Package engine finds the JavaScript engine: QuickJS-NG as WebAssembly, from a
// pinned npm package. It is a dependency, and never a committed file.
package engine

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"

	"neuralis/internal/files/cachedir"
)

const (
	// Package is the npm package and its version.
	Package = "quickjs-wasi@3.7.1"
	// Hash is the SHA-256 of the package's quickjs.wasm.
	Hash = "4dc2ff0d041a35fa89e2b08158c4fd4b625aafd134a297eb8da33a99f776ee21"
	// Variable names the environment variable for a local copy.
	Variable = "NEURALIS_ENGINE"

	cacheKind = "engine"
	wayOut    = "get it elsewhere with `npm pack " + Package + "`, and set " + Variable + " to that file or to the " + ModuleFile + " in it"
)

// ErrAbsent says that the engine has yet to be fetched.
var ErrAbsent = errors.New("the JavaScript engine has not been fetched")

// Local gives the engine that NEURALIS_ENGINE names, else the one in this
// binary, else the one in the cache. It never uses the network.
func Local() ([]byte, error) {
	if path := os.Getenv(Variable); path != "" {
		module, err := readCopy(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w; %s", Variable, err, wayOut)
		}
		return module, nil
	}
	if len(embedded) > 0 {
		return embedded, nil
	}
	if module, ok := cachedir.Read(cacheKind, Hash); ok && isPinned(module) {
		return module, nil
	}
	return nil, ErrAbsent
}

// Load is Local, but fetches an absent engine and keeps it in the cache.
func Load(ctx context.Context) ([]byte, error) {
	module, err := Local()
	if !errors.Is(err, ErrAbsent) {
		return module, err
	}
	files, err := Fetch(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot fetch the JavaScript engine, %s: %w\nTo build without fetching, %s", Package, err, wayOut)
	}
	cachedir.Write(cacheKind, Hash, files[ModuleFile])
	return files[ModuleFile], nil
}

// readCopy reads the module itself, or the package's tarball.
func readCopy(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil || isPinned(data) {
		return data, err
	}
	files, err := unpack(data)
	if err != nil {
		return nil, fmt.Errorf("%s is not the engine of %s: its hash differs", path, Package)
	}
	return files[ModuleFile], nil
}

func isPinned(module []byte) bool {
	sum := sha256.Sum256(module)
	return hex.EncodeToString(sum[:]) == Hash
}
