package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"neuralis/internal/capability"
	"neuralis/internal/diag"
)

func (a *app) capabilityValidateCommand() *cobra.Command {
	var scope capability.Scope
	var format diag.Format
	var strict bool
	var registryDir string
	command := &cobra.Command{
		Use:     "validate [DIR]",
		Short:   "Check a workspace against the manifest contract",
		Example: "  neuralis capability validate\n  neuralis capability validate payments --scope shared --format json",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			workspace, err := a.loadCheckedWorkspace(command.Context(), args, scope, registryDir)
			if err != nil {
				return err
			}
			return a.report(diag.Report{Findings: workspace.Findings, Strict: strict, Summary: fmt.Sprintf("%s in the %s scope", workspaceName(workspace), scope)}, format)
		},
	}
	addScopeFlag(command, &scope)
	addFormatFlag(command, &format)
	command.Flags().BoolVar(&strict, "strict", false, "fail on warnings too")
	command.Flags().StringVar(&registryDir, "registry", "", "look up the required capabilities in the registry `REG`")
	return command
}

func workspaceName(workspace *capability.Workspace) string {
	return diag.Printable(cmp.Or(diag.Shorten(workspace.Manifest.Slug(), 64), "the capability"))
}
