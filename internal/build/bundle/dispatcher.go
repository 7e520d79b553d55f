package bundle

import (
	"context"
	"fmt"
	"slices"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/bundler"
	"neuralis/internal/cache"
	"neuralis/internal/compiler"
)

const (
	dispatcherName = "__dispatcher"
	startServing   = "module.exports = " + dispatcherName + ".serve(module.exports);\n"
)

// addDispatcher makes a program speak our wire format. The bundle stays as a host's builder gets it.
func addDispatcher(ctx context.Context, program *compiler.Program) error {
	dispatcher, err := cache.Derive(ctx, "dispatcher", "", bundleDispatcher)
	program.Source = slices.Concat(program.Source, dispatcher, []byte(startServing))
	program.Setup = slices.Concat(program.Setup, dispatcher)
	last := &program.Stages[len(program.Stages)-1]
	*last = slices.Concat((*last)[:len(*last)-len(stageEnd)], []byte(startServing+stageEnd))
	return err
}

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
