package ship

import (
	"cmp"
	"context"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"neuralis/internal/archive"
	"neuralis/internal/build"
	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/hostkit"
	"neuralis/internal/kernel"
	"neuralis/internal/lint"
	"neuralis/internal/project"
)

// builtCode is the outcome of building a package for shipping.
type builtCode struct {
	findings diag.List
	// files, if there are any, ship in place of the package's own source and artifacts.
	files []archive.File
	// skipped is the command line of the host's builder, if a dry run did not start it.
	skipped string
	// hostBytes is about how large the module is that a host builds from the files.
	hostBytes int
}

// buildHandlers makes portable source and, where the kernel is found, has its builder make the module.
func buildHandlers(ctx context.Context, pkg *project.Package, options Options) (code builtCode, err error) {
	builder := build.Builder{Compiler: options.Compiler, Kernel: pkg.Kit, OnStep: options.OnStep, OnStart: options.OnStart}
	// The kernel is found by its folder's name, so a checkout can put any script there.
	if builder.Kernel != nil && options.DryRun {
		skipped := build.HostBuild{Kernel: builder.Kernel}
		if err := skipped.Usable(); err != nil {
			return code, err
		}
		builder.Kernel, code.skipped = nil, skipped.Command()
	}
	result, err := builder.Portable(ctx, pkg)
	code.findings, code.files, code.hostBytes = result.Findings, result.Shipped(), result.HostBytes
	if code.skipped != "" {
		// A real run ships a module, so the host builds none.
		code.findings = slices.DeleteFunc(code.findings, func(f diag.Finding) bool { return f.Rule == build.RuleBuildLargeModule })
		for _, name := range build.ArtifactNames {
			code.files = append(code.files, archive.File{Path: build.DistFolder + "/" + name})
		}
	}
	return code, err
}

// replace puts the code's files among the selected ones.
func (c builtCode) replace(selected []archive.File) []archive.File {
	if c.files == nil {
		return selected
	}
	kept := slices.DeleteFunc(selected, func(file archive.File) bool {
		// The settings of tsconfig.json are applied already, and the host's bundler would apply them again.
		return build.IsArtifact(file.Path) || strings.HasPrefix(file.Path, build.PortableFolder+"/") || file.Path == "tsconfig.json"
	})
	return slices.SortedFunc(slices.Values(append(kept, c.files...)), func(a, b archive.File) int { return cmp.Compare(a.Path, b.Path) })
}

// withoutReplaced drops the findings about a dist/ and a source that do not ship.
func (c builtCode) withoutReplaced(pkg *project.Package, findings diag.List) diag.List {
	if c.files == nil {
		return findings
	}
	module := pkg.Abs(path.Join(build.DistFolder, build.ModuleFile))
	return slices.DeleteFunc(findings, func(f diag.Finding) bool {
		return f.Rule == lint.RuleCodeNotBuilt || f.Place.Path() == module || f.Rule == lint.RuleCodeNeedsDeploy && f.Severity != diag.Error
	})
}

// moduleMaker says which builder made the module that a host would load from the files.
func moduleMaker(pkg *kernel.Package, files []archive.File) build.Maker {
	i := slices.IndexFunc(files, func(file archive.File) bool { return file.Path == path.Clean(pkg.Runtime.Module) })
	if i < 0 || pkg.Runtime.Type != kernel.WASM {
		return build.NoBuilder
	}
	return build.MakerOf(files[i].Data)
}

const ownFormat = "the module is for local runs, and a host cannot load it"

// checkModule reports a package whose code no host could run.
func (c *Contents) checkModule(pkg *kernel.Package) (findings diag.List) {
	switch {
	case c.Module == build.LocalBuilder:
		findings.Add(rulePackOwnFormat.At(diag.InFile(pkg.Abs(pkg.Runtime.Module)), ownFormat).
			WithHint("ship the package from its source, without --no-build and without runtime.entry.module"))
	case c.NeedsBuild && pkg.Trust == kernel.FirstParty:
		findings.Add(rulePackNoModule.At(pkg.Definition.Get("runtime", "type").Place, "the package ships without a module, and a host builds only a project's packages").
			WithHint("install %s or name it with --kernel; or take a host's module from dist/ with `pack --no-build`", hostkit.Name))
	}
	return findings
}

// clockSlack allows for a checkout or an extraction, which writes files in any order, and for coarse file times.
const clockSlack = 2 * time.Second

// checkModuleAge reports another builder's module that is older than the source. It has no stamp, so only times can tell.
func (c *Contents) checkModuleAge(pkg *kernel.Package, imports []bundler.Import) diag.List {
	module, err := os.Stat(pkg.Abs(pkg.Runtime.Module))
	if c.Module != build.OtherBuilder || err != nil {
		return nil
	}
	for _, imported := range imports {
		// Every install renews the times of dependencies.
		if source, err := os.Stat(imported.Path); err == nil && !bundler.IsDependency(imported.Name) && source.ModTime().Sub(module.ModTime()) > clockSlack {
			return diag.List{rulePackOldModule.At(diag.InFile(pkg.Abs(pkg.Runtime.Module)), "%s has changed since another builder made this module", diag.Quote(imported.Name)).
				WithHint("build it again with that builder, or delete dist/ to ship from the source")}
		}
	}
	return nil
}

var exampleOtherModule = example.File("dist/package.wasm", "\x00asm\x01\x00\x00\x00")

var (
	rulePackOldModule = diag.Define(diag.Rule{
		ID: "pack/old-module", Basis: diag.Advice, Check: diag.Error, Command: example.PackDryRun,
		Summary: "Another builder's module is older than the source",
		Explanation: "The archive would hold new source beside a module that runs the old code. Such a module has no record of its source, " +
			"so it is judged by the times of the files. Override the rule where a copy or a cache has changed those.",
		Failing: example.PairedTool(example.EchoHandler).And(exampleOtherModule).Aged(),
		Passing: example.PairedTool(example.EchoHandler).And(exampleOtherModule),
	})
	rulePackOwnFormat = diag.Define(diag.Rule{
		ID: "pack/own-format", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error, Command: example.PackDryRun,
		Summary: "The module that would ship is for local runs only",
		Explanation: "`run` and `test` can call it, and a host cannot. From a package's source, `pack` and `deploy` make source that needs no install, " +
			"and a host's module too where @neuralis/package-system is installed.",
		Failing: example.Manifest(`"runtime": {"type": "wasm"}`).And(example.File("dist/package.wasm", "\x00asm\x01\x00\x00\x00\x00\x11\x0eneuralis.stamp{}")),
		Passing: example.PairedTool(example.EchoHandler),
	})
	rulePackNoModule = diag.Define(diag.Rule{
		ID: "pack/no-module", Basis: diag.Advice, Validate: diag.Warning, Check: diag.Warning, Command: example.PackDryRun + " --trust first-party",
		Summary: "A first-party package ships without its module",
		Explanation: "Without @neuralis/package-system, `pack` and `deploy` write source and no module. " +
			"A host can build that in a project's _packages/, but loads an installed package as it is.",
		Failing: example.PairedTool(example.EchoHandler),
		Passing: example.Manifest(`"runtime": {"type": "wasm"}`).And(example.File("dist/package.wasm", "\x00asm\x01\x00\x00\x00")),
	})
)
