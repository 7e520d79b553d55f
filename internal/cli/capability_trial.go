package cli

import (
	"context"
	"fmt"
	"io"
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
			generated, workspace = tools, capability.Load(vfs.New(nil), workspace.Dir, options.scope, nil)
			fmt.Fprintln(a.stderr, "Generated a mock response for", strings.Join(generated, ", "))
		}
	}

	workspace.Findings.Add(a.checkPython(ctx, workspace.Manifest)...)
	report, results, err := trial.Test(ctx, workspace, !options.noIsolation, options.timeout)
	if err != nil {
		return err
	}
	if options.format == diag.Text {
		a.printPythonResults(results)
	}
	report.Result = struct {
		Tests     []trial.PythonResult `json:"tests"`
		Generated []string             `json:"generated"`
	}{results, generated}
	return a.report(report, options.format)
}

func (a *app) printPythonResults(results []trial.PythonResult) {
	for _, result := range results {
		fmt.Fprintln(a.stdout, styleFor(a.stdout).Verdict(result.OK), diag.Printable(result.Name))
		if output := strings.TrimSpace(result.Output); output != "" && !result.OK {
			fmt.Fprintln(a.stderr, diag.PrintableLines(output))
		}
	}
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
			tool, faults, err := trial.FindTool(workspace, args[0])
			if err != nil {
				return packageFault{err}
			} else if len(faults) > 0 {
				return a.reportAside(diag.Report{Findings: faults})
			}
			trial.CheckConfig(workspace.Manifest, configValues, a.warn)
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
