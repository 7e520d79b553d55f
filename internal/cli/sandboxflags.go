package cli

import (
	"cmp"
	"io"
	"time"

	"github.com/spf13/cobra"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/sandbox"
	"neuralis/internal/sandbox/scenario"
)

// sandboxFlags are what run, test and dev share.
type sandboxFlags struct {
	trust    kernel.Trust
	session  sandbox.Session
	dataDir  string
	scenario string
	timeout  time.Duration
	with     []string
}

func addSandboxFlags(command *cobra.Command) *sandboxFlags {
	f, flags := &sandboxFlags{}, command.Flags()
	addTrustFlag(command, &f.trust)
	flags.StringVar(&f.session.UserID, "user", "", "the caller's user `ID` (default: local-user)")
	flags.StringVar(&f.session.ProjectID, "project", "", "the caller's project `ID` (default: local-project)")
	flags.StringVar(&f.session.AgentID, "agent", "", "the caller's agent `ID` (default: local-agent)")
	flags.StringSliceVar(&f.session.Features, "feature", nil, "a `FEATURE` that the caller holds; repeatable (default: *; \"\" grants none)")
	flags.StringVar(&f.dataDir, "data-dir", "", "the `DIR` behind ctx.data (default: .neuralis/data in the package)")
	flags.StringVar(&f.scenario, "scenario", "", "take trust, session, data and mocks from the scenario `NAME` of testing.json")
	flags.DurationVar(&f.timeout, "timeout", sandbox.DefaultTimeout, "the `TIME` that one call may take, such as 500ms or 2m")
	flags.StringArrayVar(&f.with, "with", nil, "let ctx.callRoute reach the package in `DIR`; repeatable")
	return f
}

// sandboxSettings turns the flags into settings. The file is needed only for --scenario.
func (a *app) sandboxSettings(f *sandboxFlags, file *scenario.File) (sandbox.Settings, error) {
	style := styleFor(a.stderr)
	settings := sandbox.Settings{
		Trust: f.trust, Session: f.session, DataDir: f.dataDir, Timeout: f.timeout,
		Log: func(line sandbox.Line) { _, _ = io.WriteString(a.stderr, line.Format(style)) },
	}
	switch {
	case f.timeout <= 0:
		return settings, usageErrorf("--timeout must be more than zero, such as 30s")
	case f.scenario == "":
		return settings, nil
	case file == nil:
		return settings, usageErrorf("--scenario needs a %s at the package's root, and there is none", scenario.FileName)
	}
	if settings.Scenario = file.Scenario(f.scenario); settings.Scenario == nil {
		return settings, usageErrorf("no scenario is named %s; %s", diag.Quote(f.scenario), file.ScenarioHint(f.scenario))
	}
	return settings, nil
}

// loadForSandbox loads a package at the tier that it will run at, with the settings to run it.
func (a *app) loadForSandbox(f *sandboxFlags, args []string) (*kernel.Package, sandbox.Settings, error) {
	pkg, err := loadPackage(args, f.trust)
	if err != nil {
		return nil, sandbox.Settings{}, err
	}
	var file *scenario.File
	if f.scenario != "" {
		var findings diag.List
		if file = scenario.Read(pkg, &findings); findings.HasErrors() {
			return nil, sandbox.Settings{}, a.reportAside(diag.Report{Findings: findings, Summary: scenario.FileName + " cannot be used"})
		}
		if len(findings) > 0 {
			_ = a.reportAside(diag.Report{Findings: findings, Summary: "read " + scenario.FileName}) // there is no error among them
		}
	}
	settings, err := a.sandboxSettings(f, file)
	if err == nil && settings.Scenario != nil {
		pkg, err = atTrust(pkg, cmp.Or(f.trust, settings.Scenario.Trust, pkg.Trust))
	}
	return pkg, settings, err
}

// atTrust loads a package again if the tier differs, since the host's verdict depends on it.
func atTrust(pkg *kernel.Package, trust kernel.Trust) (*kernel.Package, error) {
	if trust == pkg.Trust {
		return pkg, nil
	}
	return kernel.Load(pkg.Dir, trust)
}
