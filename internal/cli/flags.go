package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
)

func addFormatFlag(command *cobra.Command, format *diag.Format) {
	*format = diag.Text
	command.Flags().Var(format, "format", "print the findings in `FORMAT`: text, json, sarif or github")
	completeFlag(command, "format", diag.Formats)
}

// addResultFormatFlag adds --format to a command whose output is a result, and not findings.
func addResultFormatFlag(command *cobra.Command, format *diag.Format, standard diag.Format) {
	*format = standard
	command.Flags().Var((*resultFormat)(format), "format", "print the result in `FORMAT`: text or json")
	completeFlag(command, "format", []string{string(diag.Text), string(diag.JSON)})
}

type resultFormat diag.Format

func (f *resultFormat) String() string { return string(*f) }

func (f *resultFormat) Type() string { return "format" }

func (f *resultFormat) Set(name string) error {
	if format := diag.Format(name); format != diag.Text && format != diag.JSON {
		return errors.New(`use "text" or "json"`)
	}
	*f = resultFormat(name)
	return nil
}

func completeFlag(command *cobra.Command, flag string, values []string) {
	// This fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

func addTrustFlag(command *cobra.Command, trust *kernel.Trust) {
	command.Flags().Var(trust, "trust", "the `TIER` that the host would assign: untrusted, trusted or first-party (default: the manifest's, else untrusted)")
	completeFlag(command, "trust", kernel.TrustNames)
}

func addCompilerFlag(command *cobra.Command, name *string) {
	command.Flags().StringVar(name, "compiler", compiler.Embedded, "the compiler's `NAME`: embedded, or extism-js from the PATH, which a host uses")
	completeFlag(command, "compiler", []string{compiler.Embedded, compiler.ExtismJS})
}

func addWatchFlag(command *cobra.Command, watching *bool, verb string) {
	command.Flags().BoolVarP(watching, "watch", "w", false, verb+" again at each change, until interrupted")
}
