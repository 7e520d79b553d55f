package cli

import (
	"io"
	"slices"

	"github.com/spf13/cobra"

	"neuralis/internal/diag"
)

func (a *app) explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "explain [RULE|AREA]",
		Short:   "Say what a rule means, or list the rules, or those of one area",
		Example: "  neuralis explain json/duplicate-key\n  neuralis explain portability",
		Args:    cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return diag.RuleIDs(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			rules := rulesNamed(args)
			if len(rules) == 0 {
				return usageErrorf("no rule has the id %s; %s`neuralis explain` lists them", diag.Quote(args[0]), diag.DidYouMean(args[0], diag.RuleIDs()))
			}
			printer := a.printer(a.stdout)
			text := printer.ListRules(rules)
			if len(rules) == 1 {
				text = printer.Explain(rules[0])
			}
			_, err := io.WriteString(a.stdout, text)
			return err
		},
	}
}

// rulesNamed gives the rules that an id, or either half of one, stands for; with no argument, all of them.
func rulesNamed(args []string) []*diag.Rule {
	return slices.DeleteFunc(diag.Rules(), func(rule *diag.Rule) bool {
		return len(args) > 0 && !slices.Contains([]string{rule.ID, rule.Area(), rule.Area() + "/", rule.Name()}, args[0])
	})
}
