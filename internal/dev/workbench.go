package dev

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/live"
	"neuralis/internal/project"
	"neuralis/internal/sandbox"
	"neuralis/internal/sandbox/scenario"
	"neuralis/internal/vfs"
)

// A workbench keeps a host for each scenario that has been called. Its methods take the server's own host,
// and may be called only during a turn of that host's queue.
type workbench struct {
	runner    live.Runner
	parent    *sandbox.Host
	instances map[string]instance // by scenario; "" is the parent
}

// An instance is a host, with an id that tells the page which calls have shared its state.
type instance struct {
	host *sandbox.Host
	id   string
}

// newWorkbench returns a bench for a server that was started with the runner's choices.
func newWorkbench(runner live.Runner) *workbench {
	return &workbench{runner: runner}
}

// Host returns the host of a scenario, which for "" is the parent.
func (b *workbench) Host(ctx context.Context, parent *sandbox.Host, name string) (*sandbox.Host, error) {
	found, err := b.instanceOf(ctx, parent, name)
	return found.host, err
}

func (b *workbench) instanceOf(ctx context.Context, parent *sandbox.Host, name string) (instance, error) {
	if b.parent != parent { // the old one closes its forks
		b.parent, b.instances = parent, map[string]instance{"": {parent, rand.Text()}}
	}
	if known, ok := b.instances[name]; ok {
		return known, nil
	}
	testing, err := readTesting(ctx, parent.Package().Dir, nil)
	if err != nil {
		return instance{}, err
	}
	chosen, err := testing.scenario(name)
	if err != nil {
		return instance{}, err
	}
	settings := b.runner.Settings
	settings.Scenario, settings.FreshData, settings.DataDir = chosen, true, ""
	settings.Trust = cmp.Or(settings.Trust, chosen.Trust, testing.pkg.Trust)
	host, err := parent.Fork(settings)
	if err != nil {
		return instance{}, err
	}
	b.instances[name] = instance{host, rand.Text()}
	return b.instances[name], nil
}

// Reset makes the next call under a scenario start from a fresh instance and the scenario's data.
func (b *workbench) Reset(name string) {
	if known, ok := b.instances[name]; ok && name != "" {
		known.host.Close()
		delete(b.instances, name)
	}
}

// A testingFile is a package's testing.json as it is on the disk, which may be newer than the last good build.
type testingFile struct {
	pkg  *kernel.Package // at its manifest's tier
	file *scenario.File  // nil if there is none
}

func readTesting(ctx context.Context, dir string, unsaved vfs.Overlay) (testingFile, error) {
	pkg, err := project.Load(ctx, vfs.New(unsaved), dir, project.Options{})
	if err != nil {
		return testingFile{}, err
	}
	return testingOf(pkg.Package)
}

func testingOf(pkg *kernel.Package) (testingFile, error) {
	var findings diag.List
	file := scenario.Read(pkg, &findings)
	for _, finding := range findings {
		if finding.Severity == diag.Error {
			at, _ := finding.Place.Range()
			return testingFile{}, fmt.Errorf("%s cannot be used: line %d: %s", scenario.FileName, at.Line, finding.Message)
		}
	}
	return testingFile{pkg, file}, nil
}

// scenario returns the one that a test which names it runs under. A test that names none gets the default.
func (t testingFile) scenario(name string) (*scenario.Scenario, error) {
	file := cmp.Or(t.file, &scenario.File{})
	if name == "" {
		return cmp.Or(file.Default, &scenario.Scenario{}), nil
	}
	if found := file.Scenario(name); found != nil {
		return found, nil
	}
	return nil, fmt.Errorf("no scenario is named %s; %s", diag.Quote(name), file.ScenarioHint(name))
}
