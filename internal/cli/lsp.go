package cli

import (
	"errors"
	"runtime"

	"github.com/spf13/cobra"

	"neuralis/internal/lsp"
	"neuralis/internal/self"
)

func (a *app) lspCommand() *cobra.Command {
	var check checkOptions
	options := lsp.Options{Version: self.Version()}
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Serve findings, fixes and completion to an editor",
		Long: "Speak the Language Server Protocol on standard input and output. An editor starts this command.\n\n" +
			"It gives the findings of check and of capability validate as you type. No package code runs, and no file of yours is written.",
		Example: "  neuralis lsp\n  neuralis lsp --trust trusted",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := check.readFiles(a.dir); err != nil {
				return err
			}
			options.Check = check.Options
			runtime.GC() // ends postponeCollection, which is for short commands
			err := lsp.Serve(command.Context(), a.stdin, a.stdout, options)
			if errors.Is(err, lsp.ErrNoShutdown) {
				return packageFault{err}
			}
			return err
		},
	}
	command.Flags().Bool("stdio", true, "use standard input and output, the only transport; some editors pass this")
	addLintFlags(command, &check)
	addScopeFlag(command, &options.Scope)
	return command
}
