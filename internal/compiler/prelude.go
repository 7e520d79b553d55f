package compiler

import (
	"fmt"
	"io/fs"
	"path"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/guest"
)

// preludeName is the prelude's file name in stack traces; guest/web/thrown.ts knows it.
const preludeName = "<prelude>"

const builtins = "Array,ArrayBuffer,BigInt,BigUint64Array,Boolean,DataView,Date,Error,Float32Array,Float64Array," +
	"Int32Array,JSON,Map,Math,Number,Object,Promise,RangeError,Reflect,RegExp,Set,SharedArrayBuffer,String,Symbol," +
	"SyntaxError,TypeError,Uint16Array,Uint32Array,Uint8Array,WeakMap,WeakSet"

// WithOwnBuiltins wraps statements so that they keep the language's globals as they are now. A program is a global
// script, so a "var Symbol" at its top level would otherwise break them.
func WithOwnBuiltins(statements []byte) []byte {
	// The inner function lets the statements declare one of the names.
	return fmt.Appendf(nil, `((%s)=>{"use strict";(()=>{%s})()})(%[1]s);`, builtins, statements)
}

// bundlePrelude returns the script that installs Extism's API.
func bundlePrelude() ([]byte, error) {
	result := api.Build(api.BuildOptions{
		Stdin:            &api.StdinOptions{Contents: `import "./extism/start.ts";`},
		Bundle:           true,
		Format:           api.FormatESModule,
		Target:           api.ESNext,
		MinifyWhitespace: true, // also drops the comments that name each file
		MinifySyntax:     true,
		LogLevel:         api.LogLevelSilent,
		Plugins:          []api.Plugin{{Name: "guest", Setup: loadGuestFiles}},
	})
	if len(result.Errors) > 0 {
		return nil, fmt.Errorf("cannot bundle the prelude: %s", result.Errors[0].Text)
	}
	return WithOwnBuiltins(result.OutputFiles[0].Contents), nil
}

func loadGuestFiles(build api.PluginBuild) {
	const namespace = "guest"
	build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		return api.OnResolveResult{Namespace: namespace, Path: path.Join(path.Dir(args.Importer), args.Path)}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: namespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		source, err := fs.ReadFile(guest.FS, args.Path)
		return api.OnLoadResult{Contents: new(string(source)), Loader: api.LoaderTS}, err
	})
}
