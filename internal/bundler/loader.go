package bundler

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/jsast"
	"neuralis/internal/vfs"
)

// maxImportSize is the limit, in bytes, on an imported file other than the package's own text files.
const maxImportSize = 256 << 20

// textExtensions are the kinds of file that esbuild parses as text, besides scripts.
var textExtensions = []string{".json", ".css", ".txt"}

// loaderByType is what an import's `with { type }` selects. esbuild applies that only to the files that it reads itself.
var loaderByType = map[string]api.Loader{"": api.LoaderDefault, "json": api.LoaderJSON, "text": api.LoaderText, "bytes": api.LoaderBinary}

// errReported stops esbuild at a file for which the loader has a finding.
var errReported = errors.New("the file cannot be read")

// A Run is the outcome of one run of esbuild.
type Run struct {
	api.BuildResult
	// Root is the package's folder with links resolved. esbuild's names for files start from it.
	Root string
	// Loaded has the real path of each file that was imported. Unlike the metafile, it is there after a failure too.
	Loaded map[string]bool
	// Texts has the content of the package's own files among them, by name.
	Texts map[string]string
	// Unreadable reports the files that could not be loaded. They are not among the Errors.
	Unreadable diag.List
}

// Failed reports whether the run made no output.
func (r *Run) Failed() bool {
	return len(r.Errors) > 0 || r.Unreadable.HasErrors()
}

// Build runs esbuild for the package in dir, and has it read the author's files from files. The only error is the context's.
func Build(ctx context.Context, files *vfs.Files, dir string, options api.BuildOptions) (*Run, error) {
	run := &Run{Root: vfs.RealPath(dir), Loaded: map[string]bool{}, Texts: map[string]string{}}
	files = files.Confined(dir)
	l := &loader{files: files, dir: dir, run: run, readsDependencies: options.Sourcemap != api.SourceMapNone}
	options.Plugins = append(slices.Clip(options.Plugins), api.Plugin{Name: "files", Setup: func(build api.PluginBuild) {
		build.OnLoad(api.OnLoadOptions{Filter: "^", Namespace: "file"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			if err := ctx.Err(); err != nil {
				return api.OnLoadResult{}, err
			}
			growStack(false)
			return l.load(args)
		})
	}})
	// esbuild's resolver opens these itself.
	files.Expect(filepath.Join(dir, "package.json"))
	files.Expect(filepath.Join(dir, tsconfigName))

	result, special := BuildGuarded(files, dir, options)
	run.BuildResult = result
	run.Unreadable.Add(special...)
	run.Errors = slices.DeleteFunc(run.Errors, func(message api.Message) bool {
		cause, _ := message.Detail.(error)
		return errors.Is(cause, errReported)
	})
	return run, ctx.Err()
}

type loader struct {
	files *vfs.Files
	dir   string
	// readsDependencies is set when esbuild follows their sourceMappingURL. It reads their text itself either way.
	readsDependencies bool

	mutex sync.Mutex
	run   *Run
}

func (l *loader) load(args api.OnLoadArgs) (api.OnLoadResult, error) {
	name := RelativeName(l.run.Root, vfs.WithoutVirtual(args.Path))
	var findings diag.List
	text, ok := l.read(name, args, &findings)
	passed := text
	for comment, path := range sourceMapsOf(args.Path, text) {
		if isSpecial(path) {
			findings.Add(document.Unreadable(pathOf(l.dir, RelativeName(l.run.Root, path)), vfs.ErrSpecial))
			ok = false
		} else if l.readsDependencies && l.files.CheckReference(path, vfs.AsCode) != nil {
			passed = strings.ReplaceAll(passed, comment, strings.ToLower(comment)) // esbuild no longer knows it, and no position moves
		}
	}

	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.run.Loaded[args.Path] = true
	l.run.Unreadable.Add(findings...)
	if !ok {
		return api.OnLoadResult{}, errReported
	}
	if isAuthors(name) {
		l.run.Texts[name] = text
	}
	// A "browser" field may have turned the file off. Only esbuild knows, and it applies that only to the files that it reads itself.
	if IsDependency(name) && passed == text {
		return api.OnLoadResult{}, nil
	}
	kind, hasType := args.With["type"]
	loader, known := loaderByType[kind]
	if !known || len(args.With) > 1 || len(args.With) == 1 && !hasType {
		return api.OnLoadResult{}, nil // esbuild words the error for an attribute that it does not know
	}
	return api.OnLoadResult{Contents: &passed, Loader: loader}, nil
}

func (l *loader) read(name string, args api.OnLoadArgs, findings *diag.List) (string, bool) {
	path, kind := pathIn(l.dir, l.run.Root, name), args.With["type"]
	if !l.readsDependencies && IsDependency(name) {
		if info, err := vfs.Disk.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() <= maxImportSize {
			l.files.Expect(path)
			return "", true
		}
	}
	isText := kind == "text" || kind == "json" || kind == "" && (jsast.IsScript(name) || slices.Contains(textExtensions, filepath.Ext(name)))
	if isText && isAuthors(name) {
		if source := document.Read(l.files, path, findings); source != nil {
			return source.Text, true
		}
		return "", false
	}
	text, err := l.files.ReadFile(path, maxImportSize)
	if errors.Is(err, fs.ErrNotExist) && IsDependency(name) {
		return "", true // a file that is turned off need not exist
	} else if err != nil {
		findings.Add(document.Unreadable(path, err))
	}
	return text, err == nil
}

// RelativeName is esbuild's name for a file.
func RelativeName(root, path string) string {
	if relative, err := filepath.Rel(root, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// pathOf is the reverse of RelativeName. A file within the package keeps the path by which the user named the package.
func pathOf(dir, name string) string {
	if IsOutside(name) {
		return pathIn(dir, vfs.RealPath(dir), name)
	}
	return pathIn(dir, dir, name)
}

// pathIn is pathOf for a caller that has the folder's real path.
func pathIn(dir, root, name string) string {
	if IsOutside(name) {
		dir = root
	}
	return pathFrom(dir, filepath.FromSlash(name))
}

// IsOutside reports whether esbuild's name for a file leads out of the package.
func IsOutside(name string) bool {
	return strings.HasPrefix(name, "../") || filepath.IsAbs(name)
}

// IsDependency reports whether esbuild's name for a file leads into an installed package.
func IsDependency(name string) bool {
	return strings.Contains("/"+name, "/node_modules/")
}

// isAuthors reports whether esbuild's name for a file is that of one of the package's own.
func isAuthors(name string) bool {
	return !IsOutside(name) && !IsDependency(name)
}
