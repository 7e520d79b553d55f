package self

import (
	"context"
	"os"
	"path/filepath"
)

// The environment variables that set the Paths.
const (
	CacheVariable    = "NEURALIS_CACHE"
	EngineVariable   = "NEURALIS_ENGINE"
	PackagesVariable = "NEURALIS_PACKAGES"
)

// Paths are where neuralis keeps and finds its own files. Each is "" if there is none.
type Paths struct {
	Cache    string // a folder
	Engine   string // a copy of the JavaScript engine: its module, or its tarball
	Packages string // a folder with copies of the pinned packages: a node_modules, or what `npm pack` wrote
}

// Fallback holds the paths for a context that has none. Only testenv assigns it.
var Fallback Paths

// PathsFromEnv returns the paths that the user has set, with the system's cache folder as the default.
func PathsFromEnv() Paths {
	paths := Paths{Cache: os.Getenv(CacheVariable), Engine: os.Getenv(EngineVariable), Packages: os.Getenv(PackagesVariable)}
	if root, err := os.UserCacheDir(); err == nil && paths.Cache == "" {
		paths.Cache = filepath.Join(root, "neuralis")
	}
	return paths
}

// Environ returns the variables that give another copy of neuralis the same paths, in whatever folder it starts.
func (p Paths) Environ() (variables []string) {
	for name, path := range map[string]string{CacheVariable: p.Cache, EngineVariable: p.Engine, PackagesVariable: p.Packages} {
		if absolute, err := filepath.Abs(path); err == nil && path != "" {
			path = absolute
		}
		variables = append(variables, name+"="+path)
	}
	return variables
}

type pathsKey struct{}

// WithPaths returns a context under which all work uses these paths.
func WithPaths(ctx context.Context, paths Paths) context.Context {
	return context.WithValue(ctx, pathsKey{}, paths)
}

// PathsOf returns what WithPaths has set.
func PathsOf(ctx context.Context) Paths {
	if paths, ok := ctx.Value(pathsKey{}).(Paths); ok {
		return paths
	}
	return Fallback
}
