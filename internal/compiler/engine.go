package compiler

import (
	"context"
	"fmt"
	"os"

	"neuralis/internal/pinned"
	"neuralis/internal/self"
)

const moduleFile = "quickjs.wasm"

// enginePackage is the npm package and its version.
var enginePackage = pinned.Engine.String()

// localEngine gives the engine that NEURALIS_ENGINE names, else the pinned package's. It never uses the network.
func localEngine(ctx context.Context) ([]byte, error) {
	if path := self.PathsOf(ctx).Engine; path != "" {
		module, err := readCopy(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w; get it elsewhere with `npm pack %s`, and set %[1]s to that file or to the %[4]s in it",
				self.EngineVariable, err, enginePackage, moduleFile)
		}
		return module, nil
	}
	files, err := pinned.Engine.Local(ctx)
	return files[moduleFile], err
}

// loadEngine is localEngine, but fetches an absent engine and keeps it in the cache.
func loadEngine(ctx context.Context) ([]byte, error) {
	if self.PathsOf(ctx).Engine != "" {
		return localEngine(ctx)
	}
	files, err := pinned.Engine.Load(ctx)
	if err != nil {
		return nil, fmt.Errorf("the JavaScript engine is missing: %w, or %s to the file", err, self.EngineVariable)
	}
	return files[moduleFile], nil
}

// readCopy reads the module itself, or the package's tarball.
func readCopy(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil || pinned.Engine.Check(pinned.Files{moduleFile: data}) == nil {
		return data, err
	}
	files, err := pinned.Engine.Unpack(data)
	if err != nil {
		return nil, fmt.Errorf("%s is not the engine of %s: its hash differs", path, enginePackage)
	}
	return files[moduleFile], nil
}
