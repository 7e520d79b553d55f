package bundle

import (
	"errors"
	"path/filepath"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/build/abi"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/files/fspath"
)

// errRecorded stops esbuild at a file for which the fileLog has a finding.
var errRecorded = errors.New("the file cannot be read")

// A fileLog records the files that esbuild reads. Unlike the metafile, it is there after a failure too.
type fileLog struct {
	dir  string
	root string // dir without links, as esbuild sees it

	mutex    sync.Mutex
	all      map[string]bool
	hashes   map[string]string
	findings diag.List
}

func newFileLog(dir string) *fileLog {
	return &fileLog{dir: dir, root: fspath.Real(dir), all: map[string]bool{}, hashes: map[string]string{}}
}

func (l *fileLog) plugin() api.Plugin {
	return api.Plugin{Name: "files", Setup: func(build api.PluginBuild) {
		build.OnLoad(api.OnLoadOptions{Filter: "^", Namespace: "file"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			if l.record(args.Path, args.With["type"] != "bytes") {
				return api.OnLoadResult{}, nil
			}
			return api.OnLoadResult{}, errRecorded
		})
	}}
}

// record gives false for a file of the author's that esbuild must not open, such as a pipe or a UTF-16 file.
func (l *fileLog) record(path string, isText bool) bool {
	name := relativeName(l.root, path)
	var findings diag.List
	var source *diag.Source
	if isText && isAuthors(name) {
		source = document.Read(filepath.Join(l.dir, name), &findings)
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.all[path] = true
	l.findings.Add(findings...)
	if source != nil {
		l.hashes[name] = abi.Hash([]byte(source.Text))
	}
	return !findings.HasErrors()
}

// relativeName is esbuild's name for a file.
func relativeName(root, path string) string {
	if relative, err := filepath.Rel(root, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

func isOutside(name string) bool {
	return strings.HasPrefix(name, "../") || filepath.IsAbs(name)
}

func isDependency(name string) bool {
	return strings.Contains("/"+name, "/node_modules/")
}

func isAuthors(name string) bool {
	return !isOutside(name) && !isDependency(name)
}
