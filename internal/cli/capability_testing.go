package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"neuralis/internal/capability"
	"neuralis/internal/capability/trial"
	"neuralis/internal/diag"
	"neuralis/internal/vfs"
)

type capabilityTestOptions struct {
	scope                 capability.Scope
	format                diag.Format
	generate, noIsolation bool
	timeout               time.Duration
}

func (a *app) capabilityTestCommand() *cobra.Command {
	var options capabilityTestOptions
	command := &cobra.Command{
		Use:   "test [DIR]",
		Short: "Check a workspace's scenarios and run its Python tests",
		Long: "Check the scenarios and mock responses in testing.json against the tools' contracts, and run\n" +
			"the implementation tests: each with a time limit, no environment and no network.",
		Example: "  neuralis capability test\n  neuralis capability test --generate",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return a.runCapabilityTest(command.Context(), args, options)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&options.generate, "generate", false, "first write a mock response for each tool that has none")
	flags.BoolVar(&options.noIsolation, "no-isolation", false, "run Python without bubblewrap, with your files and network")
	flags.DurationVar(&options.timeout, "timeout", 10*time.Second, "the `TIME` that each Python test may take")
	addScopeFlag(command, &options.scope)
	addFormatFlag(command, &options.format)
	return command
}

func (a *app) runCapabilityTest(ctx context.Context, args []string, options capabilityTestOptions) error {
	if options.timeout <= 0 {
		return usageErrorf("--timeout must be more than zero, such as 10s")
	}
	workspace, err := a.loadWorkspace(args, options.scope, nil)
	if err != nil {
		return err
	}
	generated := []string{}
	if options.generate {
		tools, err := trial.GenerateMocks(workspace)
		if err != nil {
			return err
		}
		if len(tools) > 0 {
			generated, workspace = tools, capability.Load(vfs.New(nil), workspace.Dir, options.scope)
		}
	}
	if len(generated) > 0 {
		fmt.Fprintln(a.stderr, "Generated a mock response for", strings.Join(generated, ", "))
	}

	workspace.Findings.Add(a.checkPython(ctx, workspace.Manifest)...)
	manifest, results := workspace.Manifest, []trial.PythonResult{}
	report := diag.Report{Findings: workspace.Findings, Summary: workspaceName(workspace) + " is not tested"}
	for i, finding := range report.Findings {
		if finding.Rule == capability.RuleCapabilityEgress { // fixtures answer a test's calls, so it needs no egress
			report.Findings[i].Severity = diag.Warning
		}
	}
	if report.OK() {
		if len(manifest.ImplementationTests()) > 0 {
			interpreter, err := trial.FindPython(ctx, !options.noIsolation)
			if err != nil {
				return err
			}
			if results, err = interpreter.Run(ctx, manifest, options.timeout); err != nil {
				return err
			}
		}
		failures := a.printPythonResults(results, options.format)
		report.Findings = workspace.Overrides.Merge(report.Findings, failures, trial.MissingMocks(manifest))
		report.Summary = fmt.Sprintf("%s checked, %d of %s passed",
			diag.Count(len(manifest.Scenarios()), "scenario"), len(results)-len(failures), diag.Count(len(results), "implementation test"))
	}
	report.Result = struct {
		Tests     []trial.PythonResult `json:"tests"`
		Generated []string             `json:"generated"`
	}{results, generated}
	return a.report(report, options.format)
}

// printPythonResults lists the tests in the text format, and gives the findings of those that failed.
func (a *app) printPythonResults(results []trial.PythonResult, format diag.Format) (failures diag.List) {
	for _, result := range results {
		if !result.OK {
			failures.Add(result.Finding)
		}
		if format != diag.Text {
			continue
		}
		fmt.Fprintln(a.stdout, styleFor(a.stdout).Verdict(result.OK), diag.Printable(result.Name))
		if output := strings.TrimSpace(result.Output); output != "" && !result.OK {
			fmt.Fprintln(a.stderr, diag.PrintableLines(output))
		}
	}
	return failures
}
