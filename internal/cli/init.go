package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/scaffold"
)

func (a *app) initCommand() *cobra.Command {
	var template, id string
	var adopt bool
	command := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Start a package",
		Long: "Start a package in DIR, or in this folder. Nothing is overwritten, and nothing needs installing.\n\n" +
			"Templates:\n" +
			"  wasm         a tool and a route that run in the sandbox, with tests\n" +
			"  declarative  a skill, a rule and a workflow, without code\n" +
			"  skill        one skill\n" +
			"  ui           a React widget and its route, for a first-party package\n" +
			"  empty        a manifest, for `add` to fill",
		Example: "  neuralis init notes\n  neuralis init --template skill minutes\n  neuralis init my-plugin --adopt",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			dir := "."
			if len(args) > 0 {
				dir = args[0]
			}
			if dir == "" {
				return usageErrorf(`DIR is empty; write "." for this folder`)
			}
			if adopt && command.Flags().Changed("template") {
				return usageErrorf("--adopt keeps what the folder holds, and takes no --template")
			} else if adopt {
				return a.adopt(command.Context(), dir, id)
			}
			pkg, err := scaffold.Init(command.Context(), a.dir.Path(dir), template, id, a.invocation)
			if err != nil {
				return err
			}
			// The folder's name, or files that it already held, may be at fault.
			for _, finding := range pkg.Findings {
				if finding.Severity == diag.Error {
					a.warn("%s", diag.Printable(finding.Message+"; "+finding.Hint))
				}
			}
			_, err = fmt.Fprintf(a.stdout, "%s started %s in %s, from the %s template\n\nNext, in that folder:%s\n",
				styleFor(a.stdout).Verdict(true), pkg.ID, diag.Printable(dir), template, a.invocation.Rewrite("\n  neuralis check\n  "+nextStep(pkg)))
			return err
		},
	}
	command.Flags().StringVarP(&template, "template", "t", scaffold.Templates[0], "the `KIND` of package: wasm, declarative, skill, ui or empty")
	command.Flags().StringVar(&id, "id", "", "the package's `ID` (default: from the folder's name)")
	command.Flags().BoolVar(&adopt, "adopt", false, "make a package of the plugin or the skills that DIR holds, and list what does not carry over")
	completeFlag(command, "template", scaffold.Templates)
	return command
}

func nextStep(pkg *kernel.Package) string {
	switch {
	case pkg.AppModule != nil:
		return "neuralis test\n  npm install    # React, for the preview\n  neuralis dev    # shows the widget, and reloads it at each save"
	case pkg.Runtime.Type == kernel.WASM:
		return "neuralis test"
	case len(pkg.Skills) == 0:
		return "neuralis add api FILE    # tools from an OpenAPI document\n  neuralis add --help"
	default:
		return "neuralis inspect"
	}
}
