// Package guest holds the TypeScript that runs inside a module: our compiler's prelude
// (extism/), the runtime layer (layer/) with its basic globals (web/), and the package development kit (pdk/).
package guest

import (
	"embed"
	"fmt"
	"io/fs"

	"github.com/evanw/esbuild/pkg/api"
)

//go:embed */*.ts */*/*.ts */*/*/*.ts
var sources embed.FS

// FS holds the sources, under names such as "extism/native.ts".
var FS fs.FS = sources

// Code returns a TypeScript file as JavaScript without comments or layout,
// so that what is made from it changes only when its code does.
func Code(files fs.FS, name string) (string, error) {
	source, err := fs.ReadFile(files, name)
	if err != nil {
		return "", err
	}
	result := api.Transform(string(source), api.TransformOptions{
		Loader: api.LoaderTS, MinifyWhitespace: true, LegalComments: api.LegalCommentsNone,
	})
	if len(result.Errors) > 0 {
		return "", fmt.Errorf("guest/%s: %s", name, result.Errors[0].Text)
	}
	return string(result.Code), nil
}
