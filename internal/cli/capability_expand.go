package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"neuralis/internal/capability"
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
	var draft, published *document.Value
	if source != nil {
		draft = capability.ParseJSON(source, &findings)
	}
	previews := options.preview && !findings.HasErrors() // a draft that is not JSON cannot run as it is
	draftOverrides := a.overridesOf(path)
	findings = draftOverrides.Merge(findings)
	resolve, err := a.resolver(options, &findings)
	if err != nil {
		return err
	}
	if !findings.HasErrors() {
		var more diag.List
		published, more, err = registry.Draft(draft, resolve)
		findings.Add(draftOverrides.Merge(more)...) // a workspace's findings keep its own overrides
	}
	for i, finding := range findings {
		if previews && registry.IsConstraint(finding) {
			findings[i].Severity = min(finding.Severity, diag.Warning)
		}
	}

	report := diag.Report{Findings: findings}
	var output string
	switch failed := err != nil || !report.OK(); {
	case failed && previews:
		for i := range findings {
			findings[i].Severity = min(findings[i].Severity, diag.Warning)
		}
		if err != nil {
			a.warn("%v", err)
		}
		defer a.warn("the draft is not expanded; without --preview this is an error")
		output = strings.TrimRight(strings.TrimPrefix(source.Text, diag.BOM), "\r\n")
	case err != nil:
		return err
	case !failed:
		output = document.Indent(published)
	}
	if options.check {
		report.Summary = path
	}
	if options.check || !report.OK() && options.format != diag.Text {
		return a.report(report, options.format)
	}
	if len(findings) > 0 {
		if err := a.reportTo(a.stderr, report, options.format); err != nil {
			return err
		}
	}
	_, err = io.WriteString(a.stdout, output+"\n")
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

// resolver looks in the workspaces, whose errors it adds to findings, and then in the registry.
func (a *app) resolver(o expandOptions, findings *diag.List) (registry.Resolver, error) {
	unpublished := map[string]registry.Record{}
	for _, dir := range o.workspaces {
		workspace, err := a.loadWorkspace([]string{dir}, o.scope, nil)
		if err != nil {
			return nil, err
		}
		if workspace.Findings.HasErrors() {
			findings.Add(workspace.Findings...)
		}
		slug := workspace.Manifest.Slug()
		unpublished[slug] = registry.Record{Slug: slug, DefinitionID: "unpublished", Scope: o.scope, Manifest: workspace.Manifest}
	}
	open := sync.OnceValues(func() (*registry.Registry, error) { return registry.Open(a.dir.Path(o.registry)) })
	return func(slug string) (registry.Record, error) {
		if record, ok := unpublished[slug]; ok {
			return record, nil
		}
		if o.registry == "" {
			return registry.Record{}, &registry.Refusal{Message: "no workspace holds the capability " + diag.Quote(slug), Hint: "name its folder with --workspace, or pass --registry"}
		}
		opened, err := open()
		if err != nil {
			return registry.Record{}, err
		}
		record, err := opened.Get(slug, registry.Latest)
		if refusal, refused := errors.AsType[*registry.Refusal](err); refused {
			refusal.Message = a.dir.AsTyped(refusal.Message) // it becomes a finding
		}
		return record, err
	}, nil
}
