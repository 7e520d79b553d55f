package bundle

import (
	"context"
	"maps"
	"math"
	"path/filepath"
	"strconv"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/vfs"
)

// Transpiled is one file as a bundle would have it, but whole and with its imports.
type Transpiled struct {
	Source            *diag.Source
	Code              []byte
	SourceMap         bundler.SourceMap
	Fault             string // why there is no code
	ImportsTestModule bool
}

// Transpile turns each of some files, named by their paths within the package in dir, into JavaScript. The only error is the context's.
func Transpile(ctx context.Context, files *vfs.Files, dir string, names []string) (map[string]Transpiled, error) {
	if len(names) == 0 {
		return nil, nil
	}
	guest := bundler.GuestOptions(dir)
	options := api.BuildOptions{
		AbsWorkingDir: dir, Target: guest.Target, Supported: guest.Supported, Platform: guest.Platform, LogLevel: guest.LogLevel,
		Charset: api.CharsetUTF8, KeepNames: true, Define: definitions,
		Outdir: "transpiled", Sourcemap: api.SourceMapExternal, SourcesContent: api.SourcesContentExclude, // never written
	}
	for i, name := range names {
		options.EntryPointsAdvanced = append(options.EntryPointsAdvanced, api.EntryPoint{InputPath: "./" + name, OutputPath: strconv.Itoa(i)})
	}
	run, err := bundler.Build(ctx, files, dir, options)
	if err != nil {
		return nil, err
	} else if run.Failed() && len(names) > 1 { // one bad file leaves the others without output
		return transpileHalves(ctx, files, dir, names)
	}
	all := map[string]Transpiled{}
	for i, name := range names {
		path := filepath.Join(dir, filepath.FromSlash(name))
		text, ok := run.Texts[name]
		if !ok {
			text, _ = files.Confined(dir).ReadFile(path, math.MaxInt32) // the run reports a file that cannot be read
		}
		file := Transpiled{Source: diag.NewSource(path, text), Code: outputOf(run, strconv.Itoa(i)+".js"), ImportsTestModule: importsTestModule(text)}
		file.SourceMap = bundler.NewSourceMap(string(file.Code), outputOf(run, strconv.Itoa(i)+".js.map"))
		if len(run.Unreadable) > 0 {
			file.Fault = run.Unreadable[0].Message
		} else if len(run.Errors) > 0 {
			file.Fault = "it does not compile: " + run.Errors[0].Text
		}
		all[name] = file
	}
	return all, nil
}

func transpileHalves(ctx context.Context, files *vfs.Files, dir string, names []string) (map[string]Transpiled, error) {
	first, err := Transpile(ctx, files, dir, names[:len(names)/2])
	if err != nil {
		return nil, err
	}
	second, err := Transpile(ctx, files, dir, names[len(names)/2:])
	maps.Copy(first, second)
	return first, err
}
