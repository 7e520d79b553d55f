package ship

import (
	"context"
	"slices"

	"neuralis/internal/archive"
	"neuralis/internal/build"
	"neuralis/internal/build/ui"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/hostkit"
	"neuralis/internal/kernel"
	"neuralis/internal/lint"
	"neuralis/internal/project"
)

// Options are the choices of one run.
type Options struct {
	Compiler compiler.Compiler // nil takes the source and dist/ as they are
	Trust    kernel.Trust
	Strict   bool // a package with warnings does not ship
	DryRun   bool // write nothing, and do not start the host's builder

	OnStep  func(step string)    // as build.Builder's
	OnStart func(command string) // as build.Builder's

	// takesOtherModule ships a module that another builder left in dist/ as it is, with its source.
	takesOtherModule bool
}

// Contents are a package as it ships: what `pack` signs, and what `deploy` writes.
type Contents struct {
	Files  []archive.File
	Module build.Maker // Nobody if there is none among the files
	// NeedsBuild is set for a WASM package that goes without a module, which the host must then build.
	NeedsBuild bool
	// HostBytes is about how large that module will be, or 0 if the host need not build one.
	HostBytes int
	// Skipped is the command line of the host's builder, if a dry run did not start it. Its artifacts are then empty files.
	Skipped string
}

// prepare builds and checks a package. There are no contents if the findings have errors.
// The outputs are the archives or folders that the command will write, which are never part of a package.
func prepare(ctx context.Context, pkg *project.Package, outputs []string, options Options) (*Contents, diag.List, error) {
	if options.Compiler != nil {
		pkg.RefreshTypes(ctx) // also where neither builder has work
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
	selection, err := selectFiles(pkg.Package, outputs...)
	if err != nil {
		return nil, findings, err
	}
	selection.Files = code.replace(selection.Files)
	contents := &Contents{Module: moduleMaker(pkg.Package, selection.Files), Skipped: code.skipped}
	if code.skipped != "" {
		contents.Module = build.HostBuilder
	}
	contents.NeedsBuild = pkg.Runtime.Type == kernel.WASM && contents.Module == build.NoBuilder && code.files != nil
	if contents.NeedsBuild {
		contents.HostBytes = code.hostBytes
	}
	handlers, browser, err := bundledImports(ctx, pkg)
	if err != nil {
		return nil, findings, err
	}
	imports := slices.Concat(handlers, browser)
	judged, err := selection.checkBundled(pkg.Package, imports)
	if err != nil {
		return nil, findings, err
	}
	judged = slices.Concat(judged, code.withoutReplaced(pkg, selection.judge(pkg.Package, lint.PageAssets(pkg))),
		contents.checkModule(pkg.Package), contents.checkModuleAge(pkg.Package, handlers), selection.checkTokens(pkg.Package, imports, code),
		selection.checkSkillFiles(pkg), selection.noteIgnored(pkg.Package), selection.checkNames(pkg.Package))
	if findings.Add(pkg.Overrides.ForCheck().Merge(judged)...); findings.HasErrors() {
		return nil, findings, nil
	}
	// Such a module is left over from a build, in a package that no longer asks for one.
	contents.Files = slices.DeleteFunc(selection.Files, func(file archive.File) bool { return build.MakerOf(file.Data) == build.LocalBuilder })
	return contents, findings, nil
}

// buildAll builds what the package has the source of. Its findings leave out the loader's, which the check reports.
func buildAll(ctx context.Context, pkg *project.Package, options Options) (code builtCode, err error) {
	isBuilt := options.takesOtherModule && build.MakerIn(pkg.Dir) == build.OtherBuilder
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
	type fault struct {
		rule  *diag.Rule
		place diag.Place
	}
	ofLoader := map[fault]bool{}
	for _, f := range pkg.Findings {
		ofLoader[fault{f.Rule, f.Place}] = true
	}
	code.findings = slices.DeleteFunc(code.findings, func(f diag.Finding) bool { return f.Severity != diag.Error && ofLoader[fault{f.Rule, f.Place}] })
	return code, nil
}

// aboutModule says where the module that ships comes from, in lines that follow a summary.
func (c *Contents) aboutModule(pkg *project.Package) []string {
	switch {
	case c.Skipped != "":
		return []string{"A real run starts the host's builder for dist/, which is not in that size: " + c.Skipped}
	case c.Module == build.HostBuilder:
		return []string{"The host's builder made the module."}
	case !c.NeedsBuild:
		return nil
	}
	lines := []string{"There is no dist/package.wasm. Install the host's library, " + hostkit.Name + ", to build it here."}
	if pkg.Trust != kernel.FirstParty {
		lines = []string{"There is no dist/package.wasm yet, so " + build.BuildThere + ".", build.DescribeHostModule(c.HostBytes)}
	}
	if maker := build.MakerIn(pkg.Dir); maker == build.HostBuilder || maker == build.OtherBuilder {
		lines = append(lines, "The module in the package's own dist/ is left out; `neuralis pack --no-build` takes it.")
	}
	return lines
}

func describeFiles(files []archive.File) (names []string, summary string) {
	var size int64
	for _, file := range files {
		names = append(names, file.Path)
		size += int64(len(file.Data))
	}
	return names, diag.Count(len(files), "file") + ", " + diag.Size(size)
}
