package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/admission"
)

func (a *app) validateCommand() *cobra.Command {
	var trust kernel.Trust
	var format diag.Format
	var askHost bool
	command := &cobra.Command{
		Use:   "validate [DIR]",
		Short: "Say what the host's loader would say of a package",
		Long: "Say what the host's loader would say of a package, without running any of its code.\n\n" +
			"An error means that the host refuses the package. A warning means that it loads.",
		Example: "  neuralis validate\n  neuralis validate --trust first-party packages/notes",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			pkg, err := loadPackage(command.Context(), args, trust)
			if err != nil {
				return err
			}
			if askHost {
				refusals, err := admission.Check(command.Context(), pkg.Package, admission.Timeout)
				if err != nil {
					return err
				}
				pkg.Findings.Add(refusals...)
			}
			fields := map[string]any{"id": pkg.ID, "trust": pkg.Trust}
			return a.report(diag.Report{Findings: pkg.Verdict(), Summary: verdict(pkg.Package), Fields: fields}, format)
		},
	}
	command.Flags().BoolVar(&askHost, "admission", false, "also run the installed host's own admission check, under Node")
	addTrustFlag(command, &trust)
	addFormatFlag(command, &format)
	return command
}

// verdict says what the host does with a package, and what it finds there.
func verdict(pkg *kernel.Package) string {
	if pkg.Findings.HasErrors() {
		return fmt.Sprintf("%s is refused as %s", diag.Printable(pkg.ID), pkg.Trust)
	}
	var contents []string
	for _, part := range []struct {
		count int
		noun  string
	}{
		{len(pkg.Tools), "tool"}, {len(pkg.Skills), "skill"}, {len(pkg.Instructions), "instruction"}, {len(pkg.Rules), "rule"},
		{len(pkg.Agents), "agent"}, {len(pkg.Docs), "doc"}, {len(pkg.Workflows), "workflow"}, {len(pkg.Surfaces), "surface"},
	} {
		if part.count > 0 {
			contents = append(contents, diag.Count(part.count, part.noun))
		}
	}
	summary := fmt.Sprintf("%s loads as %s", pkg.ID, pkg.Trust)
	if contents != nil {
		summary += " (" + strings.Join(contents, ", ") + ")"
	}
	if pkg.Partial() == kernel.BuildMissing {
		summary += "\nIt is partial until it is built: its code does not run yet."
	}
	return summary
}
