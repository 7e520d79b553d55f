package ui

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/vfs"
)

// HostScript bundles what a page needs to play the host for a package: a module that publishes the package's
// own installed React, in its development build, and exports the table's readSharedModule. Its error is for the author.
func HostScript(pkg *kernel.Package, options Options) ([]byte, error) {
	dir := vfs.RealPath(pkg.Dir)
	if installed(vfs.Disk, dir, "react") == nil || installed(vfs.Disk, dir, "react-dom") == nil {
		return nil, fmt.Errorf("the preview runs on the package's own React, and react and react-dom are not both installed; "+
			"run `npm install --save-dev react@%d react-dom@%[1]d`", hostReactMajor)
	}
	var source strings.Builder
	fmt.Fprintf(&source, "import { publishSharedModule } from %q;\nexport { readSharedModule } from %[1]q;\n", tableLibrary)
	for i, id := range append(slices.Clone(reactIDs), platformClient) {
		specifier := id
		if id == platformClient && !HasPlatformLibrary(dir) {
			specifier = tableLibrary
		}
		fmt.Fprintf(&source, "import * as module%d from %s;\npublishSharedModule(%s, module%[1]d);\n", i, document.QuoteJSON(specifier), document.QuoteJSON(id))
	}
	settings := browserOptions(vfs.Disk, pkg, "development", options)
	settings.Stdin = &api.StdinOptions{Contents: source.String(), ResolveDir: dir}
	output, special := bundler.BuildGuarded(vfs.Disk, dir, settings)
	if len(special) > 0 {
		return nil, fmt.Errorf("%s: %s", special[0].Place.Path(), special[0].Message)
	}
	if len(output.Errors) > 0 {
		return nil, fmt.Errorf("the package's React cannot be bundled for the preview: %s; run `npm install`", output.Errors[0].Text)
	}
	return output.OutputFiles[0].Contents, nil
}

// HasPlatformLibrary reports whether the package at dir can find the platform's library.
func HasPlatformLibrary(dir string) bool {
	return installed(vfs.Disk, vfs.RealPath(dir), platformPackage) != nil
}

// A Module is a package's built browser module.
type Module struct {
	Name, Dir string // of the package
	Built     bool
	HasCSS    bool
	Imports   []string
}

// LoadOrder lists the result's module after those that publish what it imports, as the host attaches them.
// The others are read from their dist/app.
func (r Result) LoadOrder() []Module {
	files, own := r.pkg.Files, readPackage(r.pkg.Files, r.pkg.Dir)
	var order []Module
	seen := map[string]bool{}
	var visit func(pkg *npmPackage)
	visit = func(pkg *npmPackage) {
		if pkg == nil || seen[pkg.name] {
			return
		}
		seen[pkg.name] = true
		var record Record
		if pkg != own {
			record = readRecord(filepath.Join(pkg.dir, RecordPath), hostAPIVersion, new(diag.List))
		} else if r.contents != nil {
			record = r.Record
		}
		providers := newProviders(files, pkg.dir, pkg.name)
		for _, id := range record.Imports {
			visit(providers.of(id))
		}
		order = append(order, Module{
			Name: pkg.name, Dir: pkg.dir, Built: record.Version != 0, Imports: record.Imports,
			HasCSS: pkg.manifest.Get("neuralis", "app", "module", "css") != nil,
		})
	}
	visit(own)
	return order
}
