package compiler

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/guest"
	"neuralis/internal/files/cachedir"
)

// preludeName is the prelude's file name in stack traces; guest/extism/failure.ts knows it.
const preludeName = "<prelude>"

// preludeFolders are the folders of guest.FS that a prelude is made from.
// Each lists its globals, and the files that export them, in a globals.json.
var preludeFolders = []string{"extism", "web"}

// pinnedBuiltins are captured before the program runs. The program is a global
// script, so a "var Symbol" at its top level would otherwise break the prelude.
const pinnedBuiltins = "Array,ArrayBuffer,BigInt,BigUint64Array,Boolean,DataView,Date,Error,Float32Array,Float64Array," +
	"Int32Array,JSON,Map,Math,Number,Object,Promise,RangeError,Reflect,RegExp,Set,SharedArrayBuffer,String,Symbol," +
	"SyntaxError,TypeError,Uint16Array,Uint32Array,Uint8Array,WeakMap,WeakSet,DOMException,atob,btoa,queueMicrotask"

// guestGlobals maps the name of each global to its file in guest.FS.
func guestGlobals() (map[string]string, error) {
	globals := map[string]string{}
	for _, folder := range preludeFolders {
		var files map[string]string
		list, err := fs.ReadFile(guest.FS, path.Join(folder, "globals.json"))
		if err == nil {
			err = json.Unmarshal(list, &files)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot list the globals of guest/%s: %w", folder, err)
		}
		for name, file := range files {
			globals[name] = path.Join(folder, file)
		}
	}
	return globals, nil
}

// globalsFor is guestGlobals without those that the program cannot reach.
func globalsFor(program Program) (map[string]string, error) {
	globals, err := guestGlobals()
	var reachable []string
	scripts := append([][]byte{program.Setup}, program.scripts()...)
	for i, script := range scripts {
		scan := func() []string { return reachableGlobals(script, globals) }
		if i == len(scripts)-1 { // the one that changes with each edit
			reachable = append(reachable, scan()...)
		} else {
			reachable = append(reachable, cachedir.Scan("globals", cacheKey(), script, scan)...)
		}
	}
	maps.DeleteFunc(globals, func(name, _ string) bool { return !slices.Contains(reachable, name) })
	return globals, err
}

// prelude gives the bytecode that runs before the program, and installs the globals. It ends with setup.
func (t *toolchain) prelude(ctx context.Context, globals map[string]string, setup []byte) ([]byte, error) {
	return cachedir.Derive("prelude", fmt.Sprint(cacheKey(), globals, string(setup)), func() ([]byte, error) {
		script, err := bundlePrelude(guest.FS, globals)
		if err != nil {
			return nil, err
		}
		return t.parse(ctx, preludeName, slices.Concat(script, []byte(";"), setup))
	})
}

func bundlePrelude(files fs.FS, globals map[string]string) ([]byte, error) {
	names := slices.Sorted(maps.Keys(globals))
	var entry strings.Builder
	entry.WriteString("import { start } from \"./extism/start.ts\";\n")
	for _, name := range names {
		fmt.Fprintf(&entry, "import { %s } from %q;\n", name, "./"+globals[name])
	}
	fmt.Fprintf(&entry, "start({ %s });\n", strings.Join(names, ", "))

	result := api.Build(api.BuildOptions{
		Stdin:            &api.StdinOptions{Contents: entry.String()},
		Bundle:           true,
		Format:           api.FormatESModule,
		Target:           api.ESNext,
		MinifyWhitespace: true, // also drops the comments that name each file
		MinifySyntax:     true,
		LogLevel:         api.LogLevelSilent,
		Plugins:          []api.Plugin{{Name: "guest", Setup: func(build api.PluginBuild) { loadFrom(files, build) }}},

		// The fingerprint leaves out comments, so none may change the bundle.
		IgnoreAnnotations: true,
		LegalComments:     api.LegalCommentsNone,
	})
	if len(result.Errors) > 0 {
		return nil, fmt.Errorf("cannot bundle the guest's globals: %s", result.Errors[0].Text)
	}
	// The inner function lets the bundle declare a name that is also pinned.
	return fmt.Appendf(nil, `((%s)=>{"use strict";(()=>{%s})()})(%[1]s)`, pinnedBuiltins, result.OutputFiles[0].Contents), nil
}

func loadFrom(files fs.FS, build api.PluginBuild) {
	const namespace = "guest"
	build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		return api.OnResolveResult{Namespace: namespace, Path: path.Join(path.Dir(args.Importer), args.Path)}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: namespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		source, err := fs.ReadFile(files, args.Path)
		return api.OnLoadResult{Contents: new(string(source)), Loader: api.LoaderTS}, err
	})
}
