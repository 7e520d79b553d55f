// Package pack turns a package into a signed archive, and says what a verified one asks for.
package pack

import (
	"context"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/archive"
	"neuralis/internal/build/ui"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/files/atomicfile"
	"neuralis/internal/kernel"
	"neuralis/internal/lint"
	"neuralis/internal/load"
)

// Kind is the kind of a package's archive.
const Kind = "package"

// metadata is for readers of manifest.json. Nothing that we show rests on it.
type metadata struct {
	ID      string `json:"id"`
	Version string `json:"version,omitempty"`
}

// Options are the choices of one run.
type Options struct {
	Compiler  compiler.Compiler // nil takes dist/ as it is
	Output    string            // the archive's path
	BuildCode CodeBuilder       // nil for that of an archive
}

// Prepare builds and checks a package, and gives the files of its archive. It gives none if the findings have errors.
func Prepare(ctx context.Context, pkg *load.Package, options Options) ([]archive.File, diag.List, error) {
	if options.Compiler != nil {
		pkg.RefreshTypes() // also where neither builder has work
	}
	// The build comes first, so that the check judges the dist/ that is packed.
	var findings diag.List
	var code Code
	if options.Compiler != nil && !pkg.Findings.HasErrors() {
		var err error
		code, err = buildAll(ctx, pkg, options)
		if findings = pkg.Overrides.ApplyForCheck(code.Findings); err != nil || findings.HasErrors() {
			return nil, findings, err
		}
	}
	checked, err := lint.Package(ctx, pkg)
	if findings.Add(code.withoutDist(pkg, checked)...); err != nil || findings.HasErrors() {
		return nil, findings, err
	}
	selection, err := selectFiles(pkg.Package, options.Output)
	if err != nil {
		return nil, findings, err
	}
	selection.Files = code.replace(selection.Files)
	judged, err := selection.checkBundled(ctx, pkg)
	if err != nil {
		return nil, findings, err
	}
	judged = slices.Concat(judged, code.withoutDist(pkg, selection.judge(pkg.Package, lint.PageAssets(pkg))), noteOwnFormat(pkg.Package, selection.Files),
		selection.checkSkillFiles(pkg), selection.noteIgnoredAbove(pkg.Package), selection.checkNames(pkg.Package))
	if findings.Add(pkg.Overrides.ApplyForCheck(judged)...); findings.HasErrors() {
		return nil, findings, nil
	}
	return selection.Files, findings, nil
}

// buildAll builds what the package has the source of. Its findings leave out the loader's, which the check reports.
func buildAll(ctx context.Context, pkg *load.Package, options Options) (code Code, err error) {
	if options.BuildCode == nil {
		options.BuildCode = buildForArchive
	}
	if pkg.Runtime.Type == kernel.WASM && pkg.HasHandlers() {
		if code, err = options.BuildCode(ctx, pkg, options.Compiler); err != nil {
			return code, err
		}
	}
	if ui.Buildable(pkg.Package) {
		result, err := ui.Build(ctx, pkg, ui.Options{})
		if err != nil {
			return code, err
		}
		code.Findings.Add(result.Findings...)
	}
	code.Findings = slices.DeleteFunc(code.Findings, func(f diag.Finding) bool {
		return f.Severity != diag.Error && slices.ContainsFunc(pkg.Findings, func(loader diag.Finding) bool { return loader.Rule == f.Rule && loader.Place == f.Place })
	})
	return code, nil
}

// Write signs the files and writes the archive. It gives the archive's SHA-256, in hex.
func Write(path string, pkg *kernel.Package, files []archive.File, key ed25519.PrivateKey) (string, error) {
	described, err := json.Marshal(metadata{ID: pkg.ID, Version: pkg.Version})
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	sum := sha256.New()
	err = atomicfile.WriteFrom(path, 0o644, func(out io.Writer) error {
		return archive.Write(io.MultiWriter(out, sum), archive.Contents{Kind: Kind, Metadata: described, Files: files}, key)
	})
	return hex.EncodeToString(sum.Sum(nil)), err
}

// FileName is the archive's name as npm would make it: @scope/notes 1.0.0 gives scope-notes-1.0.0.tgz.
func FileName(pkg *kernel.Package) string {
	return strings.Join(strings.FieldsFunc(pkg.ID+"/"+pkg.Version, func(r rune) bool {
		return r < ' ' || strings.ContainsRune(`@/\:*?"<>| `, r)
	}), "-") + ".tgz"
}
