// Package deploy writes a package, ready for a host, into a folder such as a project's _packages/.
package deploy

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/build"
	"neuralis/internal/build/dist"
	"neuralis/internal/build/portable"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/files/filetree"
	"neuralis/internal/files/fspath"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/installed"
	"neuralis/internal/lint"
	"neuralis/internal/load"
	"neuralis/internal/pack"
)

// Options are the choices of one run.
type Options struct {
	To       string // the folder that gets the package's folder
	Force    bool   // replace a folder that deploy did not write
	Compiler compiler.Compiler
	OnStep   func(step string) // as build.Builder's
}

// A Plan is a package as the host will have it.
type Plan struct {
	Target string          // the package's folder, below Options.To
	Files  []filetree.File // without the mark
	Module dist.Maker      // Nobody if there is none among the files
	// NeedsBuild is set for a WASM package that goes without a module, which the host must then build.
	NeedsBuild bool

	id    string
	force bool
}

// An OwnFormatError means that the package has only a module that no host can load.
type OwnFormatError struct{ error }

// FolderName is the folder of a package with a valid id: @scope/notes gives scope-notes.
func FolderName(id string) string {
	return strings.ReplaceAll(strings.TrimPrefix(id, "@"), "/", "-")
}

// Prepare builds and checks a package, and writes nothing to the target. There is no plan if the findings have errors.
func Prepare(ctx context.Context, pkg *load.Package, options Options) (*Plan, diag.List, error) {
	plan := &Plan{Target: filepath.Join(options.To, FolderName(pkg.ID)), id: pkg.ID, force: options.Force}
	if kernel.IsValidID(pkg.ID) { // the check reports any other
		if err := plan.checkTarget(pkg.Dir); err != nil {
			return nil, nil, err
		}
	} else if !pkg.Verdict().HasErrors() {
		return nil, nil, fmt.Errorf("the id %s cannot name a folder; make it a lowercase npm name", diag.Quote(pkg.ID))
	}
	files, findings, err := pack.Prepare(ctx, pkg, pack.Options{Compiler: options.Compiler, Output: plan.Target, BuildCode: options.buildCode})
	findings = slices.DeleteFunc(findings, func(f diag.Finding) bool { return f.Rule == lint.RuleCodeNeedsDeploy && f.Severity != diag.Error })
	if err != nil || findings.HasErrors() {
		return nil, findings, err
	}
	if plan.Module = pack.ModuleMaker(pkg.Package, files); plan.Module == dist.Local {
		return nil, nil, OwnFormatError{fmt.Errorf("%s is in this tool's own wire format, which a host cannot load; deploy from the package's source, and without runtime.entry.module",
			diag.Quote(pkg.Runtime.Module))}
	}
	// Such a module is left over from a build, in a package that no longer asks for one.
	plan.Files = slices.DeleteFunc(files, func(file filetree.File) bool { return dist.MakerOf(file.Data) == dist.Local })
	plan.NeedsBuild = pkg.Runtime.Type == kernel.WASM && plan.Module == dist.Nobody
	return plan, findings, nil
}

func (o Options) buildCode(ctx context.Context, pkg *load.Package, backEnd compiler.Compiler) (pack.Code, error) {
	found, err := installed.Find(pkg.Files, pkg.Dir)
	if err != nil {
		return pack.Code{}, err
	}
	result, err := build.Builder{Compiler: backEnd, Kernel: found, OnStep: o.OnStep}.Portable(ctx, pkg)
	return pack.Code{Findings: result.Findings, Files: append(result.Portable, result.Artifacts.Files()...), Replaces: isReplaced}, err
}

// isReplaced takes in tsconfig.json: its settings are applied already, and the host's bundler would apply them again.
func isReplaced(name string) bool {
	return strings.HasPrefix(name, portable.Folder+"/") || name == "tsconfig.json"
}

func (p *Plan) checkTarget(source string) error {
	if folder := filepath.Dir(p.Target); fspath.Present(folder) && !fspath.IsFolder(folder) {
		return fmt.Errorf("%s is not a folder; --to takes one, such as a project's %s", diag.Quote(folder), kernel.DropFolder)
	}
	// A link in the target's place is replaced, and never followed.
	target := filepath.Join(fspath.Real(filepath.Dir(p.Target)), filepath.Base(p.Target))
	if fspath.Within(target, fspath.Real(source)) {
		return fmt.Errorf("%s holds the package's own source, which a deploy would replace; give --to another folder", diag.Quote(p.Target))
	}
	return p.checkReplaceable()
}
