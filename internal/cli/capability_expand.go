package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"neuralis/internal/capability/registry"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/vfs"
)

type expandOptions struct {
	capabilityFlags
	workspaces     []string
	preview, check bool
}

func (a *app) capabilityExpandCommand() *cobra.Command {
	var options expandOptions
	command := &cobra.Command{
		Use:   "expand DRAFT.json --registry REG",
		Short: "Print the configuration that a draft agent is published as",
		Long: "Print the configuration that a draft agent is published as: each capability:SLUG ref\n" +
			"becomes tools, logic, variables and a part of the prompt. DRAFT.json may be - for standard input.",
		Example: "  neuralis capability expand draft.json --registry registry > published.json\n" +
			"  neuralis capability expand draft.json --workspace order-status --check",
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return a.runExpand(args[0], options) },
	}
	flags := command.Flags()
	flags.StringVar(&options.registry, "registry", "", "the registry's folder, `REG`")
	flags.StringArrayVar(&options.workspaces, "workspace", nil, "take a capability from the unpublished workspace in `DIR` instead; repeatable")
	flags.BoolVar(&options.preview, "preview", false, "only warn of an unmet constraint; on any other failure, warn and print the draft as it was")
	flags.BoolVar(&options.check, "check", false, "print only the findings")
	addScopeFlag(command, &options.scope)
	addFormatFlag(command, &options.format)
	return command
}

func (a *app) runExpand(path string, options expandOptions) error {
	if options.registry == "" && options.workspaces == nil {
		return usageErrorf("--registry is needed: name the registry's folder")
	}
	var findings diag.List
	source, err := a.readDraft(path, &findings)
	if err != nil {
		return err
	}
	expander := registry.Expander{WorkDir: a.dir, Registry: options.registry, Overrides: a.overridesOf(path), Preview: options.preview, Warn: a.warn}
	for _, dir := range options.workspaces {
		workspace, err := a.loadWorkspace([]string{dir}, options.scope, nil)
		if err != nil {
			return err
		}
		expander.Workspaces = append(expander.Workspaces, workspace)
	}
	result, err := expander.Expand(source, findings, options.scope)
	if err != nil {
		return err
	}
	if result.Unexpanded {
		defer a.warn("the draft is not expanded; without --preview this is an error")
	}
	report := diag.Report{Findings: result.Findings}
	if options.check {
		report.Summary = path
	}
	if options.check || !report.OK() && options.format != diag.Text {
		return a.report(report, options.format)
	}
	if len(report.Findings) > 0 {
		if err := a.reportTo(a.stderr, report, options.format); err != nil {
			return err
		}
	}
	_, err = io.WriteString(a.stdout, result.Text+"\n")
	return err
}

func (a *app) readDraft(path string, findings *diag.List) (*diag.Source, error) {
	if path == "-" {
		text, err := a.flagText(path)
		if err != nil {
			return nil, err
		}
		return document.Decode("<stdin>", text, findings), nil
	}
	if _, err := os.Stat(a.dir.Path(path)); err != nil {
		return nil, fmt.Errorf("cannot read the draft: %w", err)
	}
	return document.Read(vfs.Disk, a.dir.Path(path), findings), nil
}
