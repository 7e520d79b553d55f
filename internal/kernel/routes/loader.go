package routes

import (
	"path/filepath"
	"sync"

	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/vfs"
)

// A loader reads the modules that a package's routes import, each once. It is safe for concurrent use.
type loader struct {
	files *vfs.Files
	dir   string

	mutex    sync.Mutex
	byImport map[importFrom]*module
	byPath   map[string]*module
}

type importFrom struct{ folder, specifier string }

// load gives nil for an import that is not an ES module which can be read.
func (l *loader) load(importer *module, specifier string) *module {
	key := importFrom{filepath.Dir(vfs.RealPath(importer.source.Path)), specifier}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	m, seen := l.byImport[key]
	if !seen {
		if path, ok := bundler.Resolve(l.files, l.dir, key.folder, specifier); ok {
			m = l.parse(path)
		}
		l.byImport[key] = m
	}
	return m
}

// parse leaves a file's faults for the bundler to report.
func (l *loader) parse(path string) *module {
	m, seen := l.byPath[path]
	if !seen {
		if m = parseModule(l.files, path, new(diag.List)); m != nil && m.commonJS != nil {
			m = nil
		}
		l.byPath[path] = m
	}
	return m
}
