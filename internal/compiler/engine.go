package compiler

import (
	"context"
	"fmt"
	"os"

	"neuralis/internal/pinned"
)

const (
	// EngineVariable names the environment variable for a local copy.
	EngineVariable = "NEURALIS_ENGINE"

	moduleFile = "quickjs.wasm"
)

// enginePackage is the npm package and its version.
var enginePackage = pinned.Engine.String()

// localEngine gives the engine that NEURALIS_ENGINE names, else the pinned package's. It never uses the network.
func localEngine() ([]byte, error) {
	if path := os.Getenv(EngineVariable); path != "" {
		module, err := readCopy(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w; get it elsewhere with `npm pack %s`, and set %[1]s to that file or to the %[4]s in it", EngineVariable, err, enginePackage, moduleFile)
		}
		return module, nil
	}
	files, err := pinned.Engine.Local()
	return files[moduleFile], err
}

// loadEngine is Local, but fetches an absent engine and keeps it in the cache.
func loadEngine(ctx context.Context) ([]byte, error) {
	if os.Getenv(EngineVariable) != "" {
		return localEngine()
	}
	files, err := pinned.Engine.Load(ctx)
	if err != nil {
		return nil, fmt.Errorf("the JavaScript engine is missing: %w, or %s to the file", err, EngineVariable)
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
