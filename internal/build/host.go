package build

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math"
	"strings"

	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/project"
	"neuralis/internal/safewrite"
)

// Portable gives the package's portable source in the result, if a local build finds nothing wrong with the code.
// With a kernel the result also has the artifacts of the host's builder, and otherwise none. It leaves dist/ alone.
func (b Builder) Portable(ctx context.Context, pkg *project.Package) (Result, error) {
	b.Compiler.Warm(ctx)
	return b.withSources(ctx, pkg, func(result *Result, sources Sources) error {
		if b.Kernel != nil {
			return b.makeWithHost(ctx, pkg, result, sources)
		}
		_, module, err := b.compile(ctx, pkg, result)
		if module != nil {
			err = result.makePortable(ctx, sources)
		}
		return err
	})
}

func (b Builder) makeWithHost(ctx context.Context, pkg *project.Package, result *Result, sources Sources) (err error) {
	builder := HostBuild{Kernel: b.Kernel, OwnCompiler: b.Compiler.Name() == compiler.Embedded, OnStart: b.OnStart}
	if err := builder.Usable(); err != nil {
		return err
	}
	// This also readies the engine, outside the time limit.
	if _, module, err := b.load(ctx, pkg, result); module == nil {
		return err
	}
	b.step("running the host's builder")
	if err := result.makePortable(ctx, sources); err != nil {
		return err
	}
	artifacts, err := builder.Build(ctx, pkg.Dir, append(declarations(pkg), result.Portable...))
	if failure, ok := errors.AsType[*hostFailure](err); ok {
		result.Findings.Add(ruleBuildHostFailed.At(manifestPlace(pkg), "%s", failure.Message).
			WithHint("it is that of %s, and was given the source in %s", b.Kernel, failure.Folder))
		return nil
	} else if err != nil {
		return err
	}
	if lost := lostGates(sources.Routes, artifacts[RoutesFile]); len(lost) > 0 {
		result.Findings.Add(lost...)
		return nil
	}
	artifacts[ModuleFile] = b.withLicences(artifacts[ModuleFile], result.licences)
	result.setArtifacts(sources.stampHosts(artifacts, result.Portable, b.Compiler, b.Kernel))
	return nil
}

// declarations are the manifests and the tools' schemas, which a builder may read beside the code.
func declarations(pkg *project.Package) (files []safewrite.File) {
	names := []string{kernel.NPMManifest, kernel.FlatManifest}
	for _, tool := range pkg.Tools {
		names = append(names, tool.Path)
	}
	for _, name := range names {
		if text, err := pkg.Files.ReadFile(pkg.Abs(name), math.MaxInt64); err == nil {
			files = append(files, safewrite.File{Path: name, Data: []byte(strings.TrimPrefix(text, diag.BOM))})
		}
	}
	return files
}

// lostGates finds features that the host's routes.json lacks. Its form is not known, so any string in it counts.
func lostGates(table routes.Table, written []byte) (findings diag.List) {
	named := map[json.Token]bool{}
	decoder := json.NewDecoder(bytes.NewReader(written))
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		named[token] = true
	}
	for _, route := range table {
		if route.Feature != "" && !named[route.Feature] {
			findings.Add(ruleBuildHostFailed.At(route.FeaturePlace, "the host's builder left the feature %s out of %s, so the route could be open to anyone", diag.Quote(route.Feature), RoutesFile).
				WithHint("name the feature with letters, digits, dots and hyphens"))
		}
	}
	return findings
}

var ruleBuildHostFailed = diag.Define(diag.Rule{
	ID: "build/host-failed", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: "build",
	Summary: "The host's builder fails",
	Explanation: "Where @neuralis/package-system is installed, its builder makes the module. It failed, ran out of time, " +
		"or left out an artifact or a route's feature. All that it printed is shown.",
	Failing: example.ToolSource(example.EchoHandler).
		And(example.File("node_modules/@neuralis/package-system/package.json", `{"name": "@neuralis/package-system"}`)).
		And(example.File("node_modules/@neuralis/package-system/dist/src/cli/neuralis-build.js", "process.exit(1); // a stand-in")),
	Passing: example.ToolSource(example.EchoHandler),
})
