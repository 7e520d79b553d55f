package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
)

func (a *app) validateCommand() *cobra.Command {
	var trust kernel.Trust
	var format diag.Format
	command := &cobra.Command{
		Use:   "validate [DIR]",
		Short: "Say what the host's loader would say of a package",
		Long: "Say what the host's loader would say of a package, without running any of its code.\n\n" +
			"An error means that the host refuses the package. A warning means that it loads.",
		Example: "  neuralis validate\n  neuralis validate --trust first-party packages/notes",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			pkg, err := loadPackage(args, trust)
			if err != nil {
				return err
			}
			return a.report(diag.Report{Findings: pkg.Findings, Summary: fmt.Sprintf("%s as %s", pkg.ID, pkg.Trust)}, format)
		},
	}
	addTrustFlag(command, &trust)
	addFormatFlag(command, &format)
	return command
}
