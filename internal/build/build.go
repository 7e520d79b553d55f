// Package build turns a package's handlers into the four artifacts of dist/.
package build

import (
	"context"
	"errors"
	"sync"
	"time"

	"neuralis/internal/build/bundle"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/hostkit"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/project"
)

// A Builder builds packages. Only Compiler is required. It is safe for concurrent use.
type Builder struct {
	Compiler compiler.Compiler
	// Kernel has the host's builder make the module, from portable source. Without one, it is in our own wire format.
	Kernel *hostkit.Kit
	// OnStep is told of each step as it starts, in words such as "bundling".
	OnStep func(step string)
	// OnStart is told the command line of the host's builder, before it starts.
	OnStart func(command string)
	// Instrument, if set, changes each program of Ensure and TestFile before it is compiled. Ensure then keeps its module in a folder of its own.
	Instrument func(context.Context, *bundle.Program) (*bundle.Program, error)
}

// Build builds the package. What is wrong with it is in the result's findings, and leaves dist/ as it was.
// An error is the environment's.
func (b Builder) Build(ctx context.Context, pkg *project.Package) (Result, error) {
	b.Compiler.Warm(ctx)
	return b.withSources(ctx, pkg, func(result *Result, sources Sources) error {
		return b.makeAndPublish(ctx, pkg, result, sources, DistFolder)
	})
}

// Ensure gives a local module, which it builds unless the one in LocalFolder is fresh.
// Either way the result's module and routes belong together.
func (b Builder) Ensure(ctx context.Context, pkg *project.Package) (Result, error) {
	b.Kernel = nil
	return b.withSources(ctx, pkg, func(result *Result, sources Sources) error {
		folder := LocalFolder
		if b.Instrument != nil {
			if err := b.instrument(ctx, result); err != nil {
				return err
			}
			folder, sources.Program = instrumentedFolder, result.program
		}
		if b.Compiler.Name() == compiler.ExtismJS { // nothing tells whether that program has changed, so its module is not kept
			return b.makeArtifacts(ctx, pkg, result, sources)
		}
		verdict := sources.judgeIn(pkg.Dir, folder)
		// Only a compile finds a reading of the clock or randomness, so a fresh module may predate the override that forbids one.
		if verdict.State == Fresh && !pkg.Overrides.MakesError(ruleBuildFrozenValue) {
			result.Module = verdict.Module
			return nil
		}
		return b.makeAndPublish(ctx, pkg, result, sources, folder)
	})
}

// withSources goes on with next if nothing is wrong with the package short of running its code.
func (b Builder) withSources(ctx context.Context, pkg *project.Package, next func(*Result, Sources) error) (result Result, err error) {
	defer func(start time.Time) { result.Elapsed = time.Since(start) }(time.Now())
	b.step("bundling")
	sources, findings, err := Analyse(ctx, pkg)
	// Compiling leaves a core idle.
	var background sync.WaitGroup
	defer background.Wait()
	background.Go(func() { pkg.RefreshTypes(ctx) })
	result = Result{Routes: sources.Routes, Kernel: b.Kernel, compiler: b.Compiler.Name(), pkg: pkg, program: sources.Program}
	result.Findings = kernel.WithoutTrustNote(pkg.Overrides.Merge(findings, pkg.Findings))
	if err != nil || result.Findings.HasErrors() {
		return result, err
	}
	for _, file := range sources.Handlers.Tools {
		result.Tools = append(result.Tools, routes.Name(file))
	}
	err = next(&result, sources)
	return result, err
}

func (b Builder) makeAndPublish(ctx context.Context, pkg *project.Package, result *Result, sources Sources, folder string) error {
	if err := b.makeArtifacts(ctx, pkg, result, sources); err != nil || result.Module == nil {
		return err
	}
	b.step("writing " + folder + "/")
	if err := result.Artifacts.Publish(ctx, pkg.Dir, folder); err != nil {
		result.setArtifacts(nil)
		return err
	}
	return nil
}

func (b Builder) makeArtifacts(ctx context.Context, pkg *project.Package, result *Result, sources Sources) error {
	if b.Kernel != nil {
		return b.makeWithHost(ctx, pkg, result, sources)
	}
	go sources.Program.Licences() // read while the other core compiles
	script, module, err := b.compile(ctx, pkg, result)
	if module == nil {
		return err
	}
	texts, err := codeLicences(ctx, pkg, sources.Program, script)
	if err == nil {
		result.setArtifacts(sources.stampLocal(script, b.withLicences(module, texts), b.Compiler))
	}
	return err
}

// compile gives a module in our own wire format and its script, or else an error or a finding in the result.
func (b Builder) compile(ctx context.Context, pkg *project.Package, result *Result) (script, module []byte, err error) {
	bundled := result.program
	program, module, err := b.load(ctx, pkg, result)
	if module == nil {
		return nil, nil, err
	}
	if result.program != bundled { // it is now deferred
		program, err = result.program.ForCompiler(ctx)
	}
	if err != nil || b.Compiler.Name() == compiler.Embedded {
		return program.Source, module, err
	}
	compiled, err := b.runCompiler(ctx, pkg, result, program)
	return program.Source, compiled.Module, err
}

// load compiles the result's program with the embedded compiler, whichever is chosen. Only that one lays a fault at the
// author's line, and tells whether the top level must be deferred. If so, the result's program becomes a deferred one.
func (b Builder) load(ctx context.Context, pkg *project.Package, result *Result) (program compiler.Program, module []byte, err error) {
	b.step("compiling")
	if b.Compiler.Name() != compiler.Embedded {
		b.Compiler = compiler.NewEmbedded()
	}
	if program, err = result.program.ForCompiler(ctx); err != nil {
		return program, nil, err
	}
	compiled, err := b.runCompiler(ctx, pkg, result, program)
	if compiled.Module == nil || !compiled.Deferred() {
		return program, compiled.Module, err
	}
	result.program = result.program.Deferred()
	// An override can make an error of a note.
	if result.Findings = pkg.Overrides.Merge(result.Findings, readingsAtLoad(pkg, result.program, compiled)); result.Findings.HasErrors() {
		return program, nil, nil
	}
	return program, compiled.Module, nil
}

// runCompiler puts the program's logs and its fault, if it has one, in the result.
func (b Builder) runCompiler(ctx context.Context, pkg *project.Package, result *Result, program compiler.Program) (compiler.Result, error) {
	compiled, err := b.Compiler.Compile(ctx, program)
	result.Logs = append(result.Logs, compiled.Logs...)
	if fault, ok := errors.AsType[*compiler.ProgramError](err); ok {
		fault.Frames = b.locate(ctx, result.program, fault)
		result.Findings.Add(loadFailure(pkg, result.program, fault))
		return compiler.Result{}, nil
	} else if err != nil {
		return compiler.Result{}, err
	}
	if b.Compiler.Name() == compiler.Embedded {
		result.localBytes = len(compiled.Module)
	}
	return compiled, nil
}

func (b Builder) step(name string) {
	if b.OnStep != nil {
		b.OnStep(name)
	}
}

func manifestPlace(pkg *project.Package) diag.Place {
	if runtime := pkg.Definition.Get("runtime"); runtime != nil {
		return runtime.KeyPlace
	}
	if pkg.Definition != nil {
		return pkg.Definition.Opening()
	}
	return diag.InFile(pkg.Abs(kernel.NPMManifest))
}

// TestFile compiles one of bundle.TestFiles into a module of its own, and writes nothing.
// The result has a module unless its findings have errors.
func (b Builder) TestFile(ctx context.Context, pkg *project.Package, file string) (Result, *bundle.Program, error) {
	b.Compiler.Warm(ctx)
	program, err := bundle.NewTest(ctx, pkg.Files, pkg.Dir, file)
	if err != nil {
		return Result{}, nil, err
	}
	result := Result{Findings: pkg.Overrides.Merge(program.Findings), pkg: pkg, program: program}
	if result.Findings.HasErrors() || program.Source == nil {
		return result, program, nil
	}
	if err = b.instrument(ctx, &result); err == nil {
		_, result.Module, err = b.compile(ctx, pkg, &result)
	}
	return result, result.program, err
}

func (b Builder) instrument(ctx context.Context, result *Result) (err error) {
	if b.Instrument != nil {
		result.program, err = b.Instrument(ctx, result.program)
	}
	return err
}
