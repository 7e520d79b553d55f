package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"neuralis/internal/capability"
	"neuralis/internal/diag"
	"neuralis/internal/files/vfs"
)

func (a *app) capabilityValidateCommand() *cobra.Command {
	var scope capability.Scope
	var format diag.Format
	var strict bool
	command := &cobra.Command{
		Use:     "validate [DIR]",
		Short:   "Check a workspace against the manifest contract",
		Example: "  neuralis capability validate\n  neuralis capability validate payments --scope shared --format json",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			workspace, err := loadWorkspace(vfs.New(nil), args, scope)
			if err != nil {
				return err
			}
			return a.report(diag.Report{Findings: workspace.Findings, Strict: strict, Summary: fmt.Sprintf("%s in the %s scope", workspaceName(workspace), scope)}, format)
		},
	}
	addScopeFlag(command, &scope)
	addFormatFlag(command, &format)
	command.Flags().BoolVar(&strict, "strict", false, "fail on warnings too")
	return command
}

func workspaceName(workspace *capability.Workspace) string {
	return diag.Printable(cmp.Or(diag.Shorten(workspace.Manifest.Slug(), 64), "the capability"))
}
