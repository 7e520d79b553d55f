// Package cli is the command line: one file for each command, which takes flags, makes one call and prints.
package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"neuralis/internal/compiler"
	"neuralis/internal/hostkit"
	"neuralis/internal/self"
	"neuralis/templates"
)

// An app is what every command is handed.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	invocation     templates.Command
}

// commands lists the commands in the order of the help text.
func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		// Start a package.
		a.initCommand(),
		a.addCommand(),
		a.typesCommand(),
		a.schemaCommand(),

		// Check it.
		a.validateCommand(),
		a.inspectCommand(),

		a.checkCommand(),
		a.explainCommand(),
		a.lspCommand(),

		// Build it.
		a.buildCommand(),
		a.compileCommand(),

		// Run it.
		a.runCommand(),
		a.testCommand(),
		a.devCommand(),
		a.mcpCommand(),

		// Ship it.
		a.deployCommand(),
		a.keygenCommand(),
		a.packCommand(),
		a.verifyCommand(),

		// Capability packs.
		a.capabilityCommand(),
	}
}

// commandByProgramName is the command that the binary is when started under another tool's name.
var commandByProgramName = map[string]string{
	"neuralis-build": "build",
	"check-package":  "check",
	"extism-js":      "compile",
}

// Run runs a command line, whose first word is the program's name, and gives its exit status.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	program := strings.TrimSuffix(strings.ToLower(filepath.Base(args[0])), ".exe")
	a.invocation = invocation(program)
	args = args[1:]
	if command, ok := commandByProgramName[program]; ok {
		args = append([]string{command}, args...)
	}
	root := a.rootCommand()
	root.SetArgs(args)
	help := &checkedWriter{Writer: stdout}
	root.SetOut(help)
	command, err := root.ExecuteContextC(self.WithPaths(ctx, self.PathsFromEnv()))
	return a.exitStatus(ctx, command, cmp.Or(err, help.err))
}

func (a *app) rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	var dir, kernelDir string
	root := &cobra.Command{
		Use:           "neuralis",
		Short:         "Check, build, test and deploy Neuralis packages",
		Version:       self.Version() + " (engine " + compiler.EngineVersion + ")",
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			command.SetContext(hostkit.WithFolder(command.Context(), cmp.Or(kernelDir, os.Getenv(hostkit.Variable))))
			if dir == "" {
				return nil
			}
			if err := os.Chdir(dir); err != nil {
				return fmt.Errorf("-C: %w", err)
			}
			return nil
		},
	}
	root.PersistentFlags().StringVarP(&dir, "directory", "C", "", "run as if started in `DIR`")
	root.PersistentFlags().StringVar(&kernelDir, "kernel", "", "the `DIR` of "+hostkit.Name+" (default: $"+hostkit.Variable+", else where Node would find it)")
	root.SetIn(a.stdin)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return usageError{err} })
	root.AddCommand(a.commands()...)
	markUsageErrors(root)
	return root
}
