// Package routes lists a package's handler files, reads what its routes declare without running them,
// matches paths, and reads and writes routes.json.
package routes

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/vfs"
)

// Where handlers lie within a package.
const (
	ToolFolder    = "src/tools"
	RouteFolder   = "src/routes"
	LifecycleFile = "src/lifecycle.ts"
)

// Handlers are a package's entry points, by name. Paths are relative to the package, with forward slashes.
type Handlers struct {
	Tools     []string `json:"tools"`
	Routes    []string `json:"routes"`
	Lifecycle string   `json:"lifecycle,omitempty"` // "" if there is none
}

// Empty reports whether there is nothing to build.
func (h Handlers) Empty() bool {
	return len(h.Tools)+len(h.Routes) == 0 && h.Lifecycle == ""
}

// Name is a handler's name: "echo" for src/tools/echo.ts or dist/src/tools/echo.js.
func Name(file string) string {
	return strings.TrimSuffix(path.Base(file), path.Ext(file))
}

// IsHandlerName reports whether a file of that name in ToolFolder or RouteFolder is a handler.
func IsHandlerName(name string) bool {
	stem, ok := strings.CutSuffix(name, ".ts")
	kind := path.Ext(stem)
	return ok && name[0] != '_' && name[0] != '.' && kind != ".test" && kind != ".spec" && kind != ".d"
}

// ListHandlers finds the handlers of the package in dir. One that is not a file that can be read is a finding instead.
func ListHandlers(files *vfs.Files, dir string, findings *diag.List) Handlers {
	handlers := Handlers{Tools: listFolder(files, dir, ToolFolder, findings), Routes: listFolder(files, dir, RouteFolder, findings)}
	lifecycle := filepath.Join(dir, LifecycleFile)
	if files.Present(lifecycle) && isFile(files, lifecycle, findings) {
		handlers.Lifecycle = LifecycleFile
	}
	return handlers
}

func listFolder(files *vfs.Files, dir, folder string, findings *diag.List) (names []string) {
	entries, err := files.ReadDir(filepath.Join(dir, folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		findings.Add(document.Unreadable(filepath.Join(dir, folder), err))
	}
	for _, entry := range entries {
		file := folder + "/" + entry.Name()
		if IsHandlerName(entry.Name()) && (entry.Type().IsRegular() || isFile(files, filepath.Join(dir, file), findings)) {
			names = append(names, file)
		}
	}
	return names
}

// isFile follows links. A folder is passed over in silence.
func isFile(files *vfs.Files, path string, findings *diag.List) bool {
	info, err := files.Stat(path)
	switch {
	case err != nil:
		findings.Add(document.Unreadable(path, err))
	case info.Mode().IsRegular():
		return true
	case !info.IsDir():
		findings.Add(document.Unreadable(path, vfs.ErrSpecial))
	}
	return false
}
