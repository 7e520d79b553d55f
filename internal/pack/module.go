package pack

import (
	"cmp"
	"context"
	"path"
	"slices"

	"neuralis/internal/archive"
	"neuralis/internal/build"
	"neuralis/internal/build/dist"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/installed"
	"neuralis/internal/lint"
	"neuralis/internal/load"
)

// Code is the outcome of building a package's handlers for shipping.
type Code struct {
	Findings diag.List
	// Files, if there are any, ship in place of the artifacts in dist/ and of every file that Replaces is true of.
	Files    []archive.File
	Replaces func(name string) bool // may be nil
}

// A CodeBuilder builds a WASM package that has handlers.
type CodeBuilder func(ctx context.Context, pkg *load.Package, backEnd compiler.Compiler) (Code, error)

// buildForArchive is `neuralis build`, except that it harms nothing that is meant for a host.
func buildForArchive(ctx context.Context, pkg *load.Package, backEnd compiler.Compiler) (Code, error) {
	found, err := installed.Find(pkg.Files, pkg.Dir)
	switch maker := dist.MakerIn(pkg.Dir); {
	case err != nil || maker == dist.Other:
		return Code{}, err
	case maker == dist.Host && found == nil:
		return keepHostModule(ctx, pkg)
	}
	folder, err := dist.LocalFolder(pkg.Files, pkg.Dir)
	if err != nil {
		return Code{}, err
	}
	builder := build.Builder{Compiler: backEnd, Kernel: found}
	if found != nil || folder == dist.Folder {
		result, err := builder.Build(ctx, pkg)
		return Code{Findings: result.Findings}, err
	}
	result, err := builder.Make(ctx, pkg)
	return Code{Findings: result.Findings, Files: result.Artifacts.Files()}, err
}

// keepHostModule refuses a stale module of the host's builder, which nothing here can build again.
func keepHostModule(ctx context.Context, pkg *load.Package) (code Code, err error) {
	sources, _, err := build.Analyse(ctx, pkg)
	if err != nil || sources.Program == nil || sources.Program.Text() == nil {
		return code, err // the check reports a source that does not build
	}
	if verdict := sources.Judge(pkg.Dir); verdict.State == dist.Stale {
		module := diag.InFile(pkg.Abs(path.Join(dist.Folder, dist.ModuleFile)))
		code.Findings.Add(rulePackIncomplete.At(module, "the host's builder made this module, and it is stale: %s", verdict.Reason).
			WithHint("install %s or name it with --kernel, and pack again; --no-build packs the module as it is", installed.Name))
	}
	return code, nil
}

// replace puts the code's files among the selected ones.
func (c Code) replace(selected []archive.File) []archive.File {
	if c.Files == nil {
		return selected
	}
	kept := slices.DeleteFunc(selected, func(file archive.File) bool {
		return dist.IsArtifact(file.Path) || c.Replaces != nil && c.Replaces(file.Path)
	})
	return slices.SortedFunc(slices.Values(append(kept, c.Files...)), func(a, b archive.File) int { return cmp.Compare(a.Path, b.Path) })
}

// withoutDist drops the findings about a dist/ that does not ship.
func (c Code) withoutDist(pkg *load.Package, findings diag.List) diag.List {
	if c.Files == nil {
		return findings
	}
	module := pkg.Abs(path.Join(dist.Folder, dist.ModuleFile))
	return slices.DeleteFunc(findings, func(f diag.Finding) bool { return f.Rule == lint.RuleCodeNotBuilt || f.Place.Path() == module })
}

// ModuleMaker says which builder made the module that a host would load from the files.
func ModuleMaker(pkg *kernel.Package, files []archive.File) dist.Maker {
	i := slices.IndexFunc(files, func(file archive.File) bool { return file.Path == path.Clean(pkg.Runtime.Module) })
	if i < 0 || pkg.Runtime.Type != kernel.WASM {
		return dist.Nobody
	}
	return dist.MakerOf(files[i].Data)
}

const ownFormat = "the module is in this tool's own wire format, which a host cannot load"

func noteOwnFormat(pkg *kernel.Package, files []archive.File) diag.List {
	if ModuleMaker(pkg, files) != dist.Local {
		return nil
	}
	return diag.List{rulePackOwnFormat.At(diag.InFile(pkg.Abs(pkg.Runtime.Module)), ownFormat).
		WithHint("for a host, install %s and pack again, or use `neuralis deploy`", installed.Name)}
}

var rulePackOwnFormat = diag.Define(diag.Rule{
	ID: "pack/own-format", Basis: diag.Advice, Validate: diag.Note, Check: diag.Note, Command: example.PackDryRun,
	Summary: "The packed module is in this tool's own wire format",
	Explanation: "`run`, `test` and `dev` can call it, and a host cannot. Where @neuralis/package-system is installed, " +
		"`pack` has the host's builder make the module.",
	Failing: example.PairedTool(example.EchoHandler),
	Passing: example.PairedTool(example.EchoHandler).And(example.File("dist/package.wasm", "\x00asm\x01\x00\x00\x00")),
})
