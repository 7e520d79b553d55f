package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"neuralis/internal/capability"
	"neuralis/internal/capability/trial"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/vfs"
)

type capabilityTestOptions struct {
	capabilityFlags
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

func (a *app) capabilityTryCommand() *cobra.Command {
	var f capabilityFlags
	var arguments, configuration string
	command := &cobra.Command{
		Use:     "try TOOL [DIR] --args JSON",
		Short:   "Print the HTTP request that a manual tool would send, without sending it",
		Example: `  neuralis capability try find_order --args '{"order_id": "A-1"}' --config '{"base_url": "https://shop.example.com"}'`,
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			argumentValues, err := a.objectFlag("args", arguments)
			if err != nil {
				return err
			}
			configValues, err := a.objectFlag("config", configuration)
			if err != nil {
				return err
			}
			workspace, err := a.loadWorkspace(args[1:], f.scope, nil)
			if err != nil {
				return err
			}
			tool, err := a.soundTool(workspace, args[0])
			if err != nil {
				return err
			}
			a.warnOfConfig(workspace.Manifest, configValues)
			built, err := trial.BuildRequest(tool, workspace.Manifest.BindLiterals(tool, argumentValues), configValues)
			if err != nil {
				return packageFault{err}
			}
			return a.printRequest(built, f.format)
		},
	}
	command.Flags().StringVar(&arguments, "args", "{}", "the tool's arguments, as `JSON`, @file or - for standard input")
	command.Flags().StringVar(&configuration, "config", "{}", "the values of {{capability_config.KEY}}, as `JSON`, @file or - for standard input")
	addScopeFlag(command, &f.scope)
	addResultFormatFlag(command, &f.format)
	return command
}

// warnOfConfig only warns, as the host does of a stage's configuration.
func (a *app) warnOfConfig(manifest capability.Manifest, values *document.Value) {
	for _, mismatch := range manifest.CheckSomeConfig(values) {
		a.warn("--config does not fit config-schema.json: %s", mismatch.Message)
	}
	fields := manifest.Get("config_schema", "properties").Keys()
	for _, member := range values.MembersExcept(fields...) {
		if field, _, _ := strings.Cut(member.Key, "."); !slices.Contains(fields, field) {
			a.warn("--config has %s, which is not a field of the configuration; %sdeclare it in config-schema.json", diag.Quote(member.Key), diag.DidYouMean(member.Key, fields))
		}
	}
}

func (a *app) objectFlag(flag, value string) (*document.Value, error) {
	data, err := a.jsonFlag(flag, value)
	if err != nil {
		return nil, err
	}
	object := document.ParseValue("--"+flag, data)
	if !object.Is(document.Object) {
		return nil, usageErrorf(`--%s must be a JSON object, as {"name": "value"}, at most %d levels deep`, flag, document.MaxDepth)
	}
	return object, nil
}

// soundTool finds a tool whose own definition has no error. The rest of a workspace may be unfinished,
// and so may its list of egress domains: nothing is sent.
func (a *app) soundTool(workspace *capability.Workspace, name string) (capability.Tool, error) {
	tool, found := workspace.Manifest.Tool(name)
	faults := slices.DeleteFunc(workspace.Findings, func(f diag.Finding) bool {
		elsewhere := found && (f.Place.Path() != tool.Place.Path() || f.Place.Start < tool.Place.Start || f.Place.Start >= tool.Place.End)
		return f.Severity != diag.Error || f.Rule == capability.RuleCapabilityEgress || elsewhere
	})
	if err := a.reportAside(diag.Report{Findings: faults}); err != nil || found {
		return tool, err
	}
	names := workspace.Manifest.ToolNames()
	if len(names) == 0 {
		return tool, packageFault{fmt.Errorf("the capability has no tool %s; declare it in tools.json", diag.Quote(name))}
	}
	return tool, packageFault{fmt.Errorf("the capability has no tool %s; %suse %s", diag.Quote(name), diag.DidYouMean(name, names), diag.OneOf(names))}
}

func (a *app) printRequest(built *trial.Request, format diag.Format) error {
	for _, warning := range built.Warnings {
		a.warn("%s", warning)
	}
	if format == diag.JSON {
		return diag.WriteJSON(a.stdout, built)
	}
	if _, err := io.WriteString(a.stdout, diag.PrintableLines(built.String())); err != nil {
		return err
	}
	if len(built.Auth.Members()) > 0 && built.Auth.Get("type").Str() != "none" {
		fmt.Fprintln(a.stderr, "\nThe host adds a credential for", diag.Printable(document.Compact(built.Auth)))
	}
	return nil
}
