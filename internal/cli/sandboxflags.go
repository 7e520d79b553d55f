package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"neuralis/internal/compiler"
	"neuralis/internal/kernel"
	"neuralis/internal/live"
	"neuralis/internal/sandbox"
	"neuralis/internal/sandbox/guard"
	"neuralis/internal/secret"
)

// sandboxFlags are what run, test and dev share.
type sandboxFlags struct {
	trust    kernel.Trust
	session  sandbox.Session
	dataDir  string
	dataMiB  uint32
	scenario string
	timeout  time.Duration
	with     []string
	secrets  []string
	trace    bool
	noBuild  bool
	compiler string
	profile  string
}

func addSandboxFlags(command *cobra.Command) *sandboxFlags {
	f, flags := &sandboxFlags{compiler: compiler.Embedded}, command.Flags()
	addTrustFlag(command, &f.trust)
	flags.StringVar(&f.session.UserID, "user", "", "the caller's user `ID` (default: local-user)")
	flags.StringVar(&f.session.ProjectID, "project", "", "the caller's project `ID` (default: local-project)")
	flags.StringVar(&f.session.AgentID, "agent", "", "the caller's agent `ID` (default: local-agent)")
	flags.StringSliceVar(&f.session.Features, "feature", nil, "a `FEATURE` that the caller holds; repeatable (default: *; \"\" grants none)")
	flags.StringVar(&f.dataDir, "data-dir", "", "the `DIR` behind ctx.data (default: .neuralis/data in the package)")
	flags.Uint32Var(&f.dataMiB, "data-limit", guard.DefaultDataLimit>>20, "the `MIB` that ctx.data may hold in all")
	flags.StringVar(&f.scenario, "scenario", "", "take trust, session, data and mocks from the scenario `NAME` of testing.json")
	flags.DurationVar(&f.timeout, "timeout", sandbox.DefaultTimeout, "the `TIME` that one call may take, such as 500ms or 2m")
	flags.StringArrayVar(&f.with, "with", nil, "let ctx.callRoute reach the package in `DIR`; repeatable")
	flags.StringArrayVar(&f.secrets, "secret", nil, "take the secret `NAME` from the environment variable of that name, and store nothing; repeatable")
	flags.BoolVar(&f.trace, "trace", false, "print each call to the host, with its answer and time, on standard error")
	return f
}

// withModuleChoice adds the flags that choose another module, for commands that do not watch the source.
func (f *sandboxFlags) withModuleChoice(command *cobra.Command) *sandboxFlags {
	addCompilerFlag(command, &f.compiler)
	command.Flags().BoolVar(&f.noBuild, "no-build", false, "call the module in dist/, or else the last run's, even if the source has changed")
	return f
}

// runner turns the flags into a runner that reports on standard error.
func (a *app) runner(f *sandboxFlags) (live.Runner, error) {
	style := styleFor(a.stderr)
	runner := live.Runner{Scenario: f.scenario, NoBuild: f.noBuild, Observer: &terminalObserver{app: a}, Settings: sandbox.Settings{
		Trust: f.trust, Session: f.session, DataDir: a.dir.Path(f.dataDir), DataLimit: int64(f.dataMiB) << 20, Timeout: f.timeout,
		Log: func(line sandbox.Line) { _, _ = io.WriteString(a.stderr, line.Format(style)) },
	}}
	if f.trace {
		runner.Settings.Trace = func(call sandbox.HostCall) { _, _ = io.WriteString(a.stderr, call.Format(style)) }
	}
	var err error
	if runner.Compiler, err = compiler.New(f.compiler, compiler.WithoutOptimizing()); err != nil {
		return runner, usageError{err}
	}
	if f.noBuild && f.compiler != compiler.Embedded {
		return runner, usageErrorf("--no-build compiles nothing; leave out either it or --compiler")
	}
	if runner.Settings.SecretValues, err = secretsFromEnvironment(f.secrets); err != nil {
		return runner, err
	}
	if f.timeout <= 0 {
		return runner, usageErrorf("--timeout must be more than zero, such as 30s")
	}
	if f.dataMiB == 0 {
		return runner, usageErrorf("--data-limit must be more than zero, such as 1024")
	}
	for _, named := range f.with {
		selected, err := a.listedPackages([]string{named})
		if err != nil {
			return runner, fmt.Errorf("--with: %w", err)
		}
		runner.With = append(runner.With, selected.Dirs...)
	}
	return runner, nil
}

func secretsFromEnvironment(names []string) (map[string]string, error) {
	values := map[string]string{}
	for _, name := range names {
		if !secret.IsName(name) { // not quoted, since it may be the value
			return nil, usageErrorf("--secret takes the name of an environment variable, never a value: %s, such as API_KEY", secret.NameRule)
		}
		if values[name] = os.Getenv(name); strings.TrimSpace(values[name]) == "" {
			return nil, usageErrorf("--secret %s: the environment variable %[1]s is not set, or is blank", name)
		}
	}
	return values, nil
}
