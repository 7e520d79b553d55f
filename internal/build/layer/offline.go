package layer

import (
	"context"
	"errors"
	"os"
	"slices"

	"neuralis/guest"
	"neuralis/internal/compiler"
	"neuralis/internal/pinned"
)

// A Shortfall is what a build on a machine with no network went without.
type Shortfall struct {
	// Features is empty if nothing was left out.
	Features []string
	Cause    error
}

// Available returns the features that a bundle, whole or in stages, can reach.
// It goes on without those in Dispensable if a package cannot be fetched.
func Available(ctx context.Context, scripts ...[]byte) (Statements, Shortfall, error) {
	return table(Features).available(ctx, scripts...)
}

func (t table) available(ctx context.Context, scripts ...[]byte) (Statements, Shortfall, error) {
	generate := func(t table) (Statements, error) { return t.statementsFor(ctx, guest.FS, scripts...) }
	script, cause := generate(t)
	if cause == nil || ctx.Err() != nil {
		return script, Shortfall{}, cause
	}
	names := t.dispensable(scripts...)
	if len(names) == 0 {
		return nil, Shortfall{}, cause
	}
	script, err := generate(slices.DeleteFunc(slices.Clone(t), func(f Feature) bool { return slices.Contains(names, f.Name) }))
	if err != nil {
		return nil, Shortfall{}, cause
	}
	return script, Shortfall{names, cause}, nil
}

// Dispensable names the features that the code mentions but does not import, and whose packages are not on this machine.
// Often the mention is a test of whether one exists, so NEURALIS_ENGINE alone is enough to build. Without that variable
// there are none: a network that fails once must not change a module.
func Dispensable(source []byte) []string {
	return table(Features).dispensable(source)
}

func (t table) dispensable(scripts ...[]byte) (names []string) {
	if os.Getenv(compiler.EngineVariable) == "" {
		return nil
	}
	reached := t.reachedBy(scripts...)
	for _, feature := range t {
		if len(feature.Modules) == 0 && slices.Contains(reached, feature.Name) && slices.ContainsFunc(feature.Packages, isAbsent) {
			names = append(names, feature.Name)
		}
	}
	return names
}

func isAbsent(pkg pinned.Package) bool {
	_, err := pkg.Local()
	return errors.Is(err, pinned.ErrAbsent)
}
