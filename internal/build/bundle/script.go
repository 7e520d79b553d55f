package bundle

import (
	"context"
	"fmt"
	"slices"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/build/abi"
	"neuralis/internal/build/layer"
	"neuralis/internal/bundler"
	"neuralis/internal/cache"
	"neuralis/internal/compiler"
)

// layerName stands for the file of any line of the runtime layer.
const layerName = ownNamespace + ":layer"

// Script returns Source with the runtime layer that it needs. It may fetch pinned packages.
func (p *Program) Script(ctx context.Context) ([]byte, error) {
	parts := p.outline(ctx, p.cuts())
	statements, err := layer.For(ctx, parts.stages()...)
	return statements.AddTo(parts.script(p.isDeferred)), err
}

// ForCompiler returns Script and our own dispatcher, whole and in stages.
func (p *Program) ForCompiler(ctx context.Context) (compiler.Program, error) {
	parts := p.outline(ctx, p.cuts())
	stages := parts.stages()
	statements, err := layer.For(ctx, p.plainStages(ctx, stages)...)
	var dispatcher, serve []byte
	if err == nil && !p.IsTest() { // a test file has its dispatcher within
		dispatcher, err = cache.Derive(ctx, "dispatcher", "", bundleDispatcher)
		serve = []byte(startServing)
		last := &stages[len(stages)-1]
		*last = slices.Concat((*last)[:len(*last)-len(stageEnd)], serve, []byte(stageEnd))
	}
	return compiler.Program{
		Source: statements.AddTo(parts.script(p.isDeferred), dispatcher, serve), Interface: []byte(abi.Interface),
		Setup: append(statements.Script(), dispatcher...), Stages: stages,
	}, err
}

const (
	dispatcherName = "__dispatcher"
	startServing   = "module.exports = " + dispatcherName + ".serve(module.exports);\n"
)

// bundleDispatcher returns the code that makes a program speak our wire format. The bundle stays as a host's builder gets it.
func bundleDispatcher() ([]byte, error) {
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{ownNamespace + ":dispatch.ts"}, Plugins: []api.Plugin{entry{}.plugin("")},
		Bundle: true, Target: bundler.GuestTarget, Format: api.FormatIIFE, GlobalName: dispatcherName,
		MinifyWhitespace: true, MinifySyntax: true, TsconfigRaw: `{"compilerOptions": {"alwaysStrict": true}}`,
	})
	if len(result.Errors) > 0 {
		return nil, fmt.Errorf("cannot bundle the dispatcher: %s", result.Errors[0].Text)
	}
	return result.OutputFiles[0].Contents, nil
}
