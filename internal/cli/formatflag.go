package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"neuralis/internal/diag"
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
