package cli

import (
	"io"

	"github.com/spf13/cobra"

	"neuralis/internal/diag"
)

func (a *app) explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "explain [RULE]",
		Short:   "Say what a rule means, or list the rules",
		Example: "  neuralis explain json/duplicate-key",
		Args:    cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return diag.RuleIDs(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			printer := printerFor(a.stdout)
			if len(args) == 0 {
				_, err := io.WriteString(a.stdout, printer.ListRules())
				return err
			}
			rule := diag.Lookup(args[0])
			if rule == nil {
				return usageErrorf("no rule has the id %s; %s`neuralis explain` lists them", diag.Quote(args[0]), diag.DidYouMean(args[0], diag.RuleIDs()))
			}
			_, err := io.WriteString(a.stdout, printer.Explain(rule))
			return err
		},
	}
}
