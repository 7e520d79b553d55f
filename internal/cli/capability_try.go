package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"neuralis/internal/capability"
	"neuralis/internal/capability/trial"
	"neuralis/internal/diag"
	"neuralis/internal/document"
)

func (a *app) capabilityTryCommand() *cobra.Command {
	var arguments, configuration string
	var scope capability.Scope
	var format diag.Format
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
			workspace, err := a.loadWorkspace(args[1:], scope, nil)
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
			return a.printRequest(built, format)
		},
	}
	command.Flags().StringVar(&arguments, "args", "{}", "the tool's arguments, as `JSON`, @file or - for standard input")
	command.Flags().StringVar(&configuration, "config", "{}", "the values of {{capability_config.KEY}}, as `JSON`, @file or - for standard input")
	addScopeFlag(command, &scope)
	addResultFormatFlag(command, &format, diag.Text)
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
