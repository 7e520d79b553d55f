// Package cli is the command line: each command takes flags, makes one call and prints.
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
	"neuralis/internal/diag"
	"neuralis/internal/hostkit"
	"neuralis/internal/self"
	"neuralis/internal/vfs"
	"neuralis/templates"
)

// An app is what every command is handed.
type app struct {
	args           []string
	stdin          io.Reader
	stdout, stderr io.Writer
	invocation     templates.Command
	dir            vfs.WorkDir // from -C
	allNotes       bool        // from --notes
}

func init() { cobra.EnableCommandSorting = false }

// A task is something that an author wants to do, and a heading of the help text.
type task struct {
	title    string
	commands []*cobra.Command
}

// tasks lists the commands in the order of the help text.
func (a *app) tasks() []task {
	return []task{
		{"Write a package", []*cobra.Command{a.initCommand(), a.addCommand(), a.typesCommand(), a.schemaCommand(), a.lspCommand()}},
		{"Try it", []*cobra.Command{a.testCommand(), a.runCommand(), a.devCommand(), a.mcpCommand()}},
		{"Check it", []*cobra.Command{a.checkCommand(), a.explainCommand(), a.validateCommand(), a.inspectCommand()}},
		{"Ship it", []*cobra.Command{a.deployCommand(), a.keygenCommand(), a.packCommand(), a.verifyCommand()}},
		{"Less often", []*cobra.Command{a.buildCommand(), a.compileCommand(), a.capabilityCommand()}},
	}
}

const introduction = `Write, test and deploy packages that give the AI agents of a Neuralis server new tools, skills and screens.
That server is called the host. You need none to write and test a package.`

// commandByProgramName is the command that the binary is when started under another tool's name.
var commandByProgramName = map[string]string{
	"neuralis-build": "build",
	"check-package":  "check",
	"extism-js":      "compile",
}

// AuthorName is the name of our npm package and of its command. On npm, "neuralis" is the host.
const AuthorName = "neuralis-author"

// invocation says how new packages should spell this program, given the name at which it was started.
func invocation(program string) templates.Command {
	switch {
	case program != AuthorName:
		return templates.Command{}
	case os.Getenv("NEURALIS_LAUNCHER") == "npm":
		// Where it is not installed, plain npx would download and run whatever has this name.
		return templates.Command{Name: AuthorName, Runner: "npx --no-install "}
	default:
		return templates.Command{Name: AuthorName}
	}
}

// Run runs a command line, whose first word is the program's name, and gives its exit status.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{args: args[1:], stdin: stdin, stdout: stdout, stderr: stderr}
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
	command, err := root.ExecuteContextC(ctx)
	return a.exitStatus(ctx, command, cmp.Or(err, help.err))
}

func (a *app) rootCommand() *cobra.Command {
	var dir, kernelDir string
	root := &cobra.Command{
		Use:           "neuralis",
		Short:         "Check, build, test and deploy Neuralis packages",
		Long:          introduction,
		Example:       "  neuralis init guestbook && cd guestbook\n  neuralis test\n  neuralis deploy --to ../acme/_packages",
		Version:       self.Version() + " (engine " + compiler.EngineVersion + ")",
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			if dir != "" {
				if !vfs.IsFolder(dir) {
					return fmt.Errorf("-C: there is no folder %s", diag.QuotePath(dir))
				}
				a.dir = vfs.WorkDir(vfs.RealPath(dir))
			}
			paths := self.PathsFromEnv()
			paths = self.Paths{Cache: a.dir.Path(paths.Cache), Engine: a.dir.Path(paths.Engine), Packages: a.dir.Path(paths.Packages)}
			ctx := self.WithPaths(command.Context(), paths)
			command.SetContext(hostkit.WithFolder(ctx, a.dir.Path(cmp.Or(kernelDir, os.Getenv(hostkit.Variable)))))
			return nil
		},
	}
	root.PersistentFlags().StringVarP(&dir, "directory", "C", "", "run as if started in `DIR`")
	root.PersistentFlags().StringVar(&kernelDir, "kernel", "", "the `DIR` of the host's library, "+hostkit.Name+", if you have it (default: $"+hostkit.Variable+", else where Node would find it)")
	root.PersistentFlags().BoolVar(&a.allNotes, "notes", false, "print the notes that are otherwise only counted")
	root.SetIn(a.stdin)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return usageError{err} })
	for _, task := range a.tasks() {
		root.AddGroup(&cobra.Group{ID: task.title, Title: task.title + ":"})
		for _, command := range task.commands {
			command.GroupID = task.title
			root.AddCommand(command)
		}
	}
	markUsageErrors(root)
	return root
}
