// Package ship makes the files of a package that ship, and writes them as a folder or a signed archive.
package ship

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
	"neuralis/internal/build"
	"neuralis/internal/build/ui"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/lint"
	"neuralis/internal/project"
	"neuralis/internal/safewrite"
)

// ArchiveKind is the kind of a package's archive.
const ArchiveKind = "package"

// metadata is for readers of manifest.json. Nothing that we show rests on it.
type metadata struct {
	ID      string `json:"id"`
	Version string `json:"version,omitempty"`
}

// Options are the choices of one run.
type Options struct {
	Compiler compiler.Compiler // nil takes the source and dist/ as they are
	Output   string            // the archive or folder that will be written, which is never part of itself
	DryRun   bool              // do not start the host's builder
	// TakesOtherModule ships a module that another builder left in dist/ as it is, with its source.
	TakesOtherModule bool

	OnStep  func(step string)    // as build.Builder's
	OnStart func(command string) // as build.Builder's
}

// Contents are a package as it ships: what `pack` signs, and what `deploy` writes.
type Contents struct {
	Files  []archive.File
	Module build.Maker // Nobody if there is none among the files
	// NeedsBuild is set for a WASM package that goes without a module, which the host must then build.
	NeedsBuild bool
	// Skipped is the command line of the host's builder, if a dry run did not start it. Its artifacts are then empty files.
	Skipped string
}

// Prepare builds and checks a package. There are no contents if the findings have errors.
func Prepare(ctx context.Context, pkg *project.Package, options Options) (*Contents, diag.List, error) {
	if options.Compiler != nil {
		pkg.RefreshTypes() // also where neither builder has work
	}
	// The build comes first, so that the check judges the dist/ that is packed.
	var findings diag.List
	var code builtCode
	if options.Compiler != nil && !pkg.Findings.HasErrors() {
		var err error
		code, err = buildAll(ctx, pkg, options)
		if findings = pkg.Overrides.ForCheck().Merge(code.findings); err != nil || findings.HasErrors() {
			return nil, findings, err
		}
	}
	checked, err := lint.Package(ctx, pkg)
	if findings.Add(code.withoutReplaced(pkg, checked)...); err != nil || findings.HasErrors() {
		return nil, findings, err
	}
	selection, err := selectFiles(pkg.Package, options.Output)
	if err != nil {
		return nil, findings, err
	}
	selection.Files = code.replace(selection.Files)
	contents := &Contents{Module: moduleMaker(pkg.Package, selection.Files), Skipped: code.skipped}
	if code.skipped != "" {
		contents.Module = build.HostBuilder
	}
	contents.NeedsBuild = pkg.Runtime.Type == kernel.WASM && contents.Module == build.NoBuilder && code.files != nil
	judged, err := selection.checkBundled(ctx, pkg)
	if err != nil {
		return nil, findings, err
	}
	judged = slices.Concat(judged, code.withoutReplaced(pkg, selection.judge(pkg.Package, lint.PageAssets(pkg))), contents.checkModule(pkg.Package),
		selection.checkSkillFiles(pkg), selection.noteIgnoredAbove(pkg.Package), selection.checkNames(pkg.Package))
	if findings.Add(pkg.Overrides.ForCheck().Merge(judged)...); findings.HasErrors() {
		return nil, findings, nil
	}
	// Such a module is left over from a build, in a package that no longer asks for one.
	contents.Files = slices.DeleteFunc(selection.Files, func(file archive.File) bool { return build.MakerOf(file.Data) == build.LocalBuilder })
	return contents, findings, nil
}

// buildAll builds what the package has the source of. Its findings leave out the loader's, which the check reports.
func buildAll(ctx context.Context, pkg *project.Package, options Options) (code builtCode, err error) {
	isBuilt := options.TakesOtherModule && build.MakerIn(pkg.Dir) == build.OtherBuilder
	if pkg.Runtime.Type == kernel.WASM && pkg.HasHandlers() && !isBuilt {
		if code, err = buildHandlers(ctx, pkg, options); err != nil {
			return code, err
		}
	}
	if ui.Buildable(pkg.Package) {
		result, err := ui.Build(ctx, pkg, ui.Options{})
		if err != nil {
			return code, err
		}
		code.findings.Add(result.Findings...)
	}
	code.findings = slices.DeleteFunc(code.findings, func(f diag.Finding) bool {
		return f.Severity != diag.Error && slices.ContainsFunc(pkg.Findings, func(loader diag.Finding) bool { return loader.Rule == f.Rule && loader.Place == f.Place })
	})
	return code, nil
}

// WriteArchive signs the files and writes the archive. It gives the archive's SHA-256, in hex.
func WriteArchive(path string, pkg *kernel.Package, files []archive.File, key ed25519.PrivateKey) (string, error) {
	described, err := json.Marshal(metadata{ID: pkg.ID, Version: pkg.Version})
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	sum := sha256.New()
	err = safewrite.WriteFrom(path, 0o644, func(out io.Writer) error {
		return archive.Write(io.MultiWriter(out, sum), archive.Contents{Kind: ArchiveKind, Metadata: described, Files: files}, key)
	})
	return hex.EncodeToString(sum.Sum(nil)), err
}

// ArchiveName is the archive's name as npm would make it: @scope/notes 1.0.0 gives scope-notes-1.0.0.tgz.
func ArchiveName(pkg *kernel.Package) string {
	return strings.Join(strings.FieldsFunc(pkg.ID+"/"+pkg.Version, func(r rune) bool {
		return r < ' ' || strings.ContainsRune(`@/\:*?"<>| `, r)
	}), "-") + ".tgz"
}
