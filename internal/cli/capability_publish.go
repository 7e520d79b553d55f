package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"neuralis/internal/capability"
	"neuralis/internal/capability/registry"
	"neuralis/internal/capability/trial"
	"neuralis/internal/diag"
)

type publishResult struct {
	registry.Record                   // without its manifest
	Changed         bool              `json:"changed"`
	Changes         []registry.Change `json:"changes"`
}

func (a *app) capabilityPublishCommand() *cobra.Command {
	var f capabilityFlags
	command := &cobra.Command{
		Use:   "publish [DIR] --registry REG",
		Short: "Validate a workspace and add it to a registry",
		Long: "Validate a workspace and add it to a registry, which is created if need be.\n\n" +
			"The version starts at 1, and rises only when the content has changed.",
		Example: "  neuralis capability publish order-status --registry registry",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			workspace, err := a.loadLinkedWorkspace(args, f.scope, f.registry)
			if err != nil {
				return err
			}
			faults, err := trial.CheckPython(command.Context(), workspace.Manifest)
			if err != nil {
				return fmt.Errorf("%s is not published, since its code cannot be checked: %w", workspace.Name(), err)
			}
			workspace.Findings.Add(faults...)
			report := diag.Report{Findings: workspace.Findings, Summary: workspace.Name() + " is not published"}
			if !report.OK() {
				return a.report(report, f.format)
			}
			record, changed, err := registry.Publish(command.Context(), a.dir.Path(f.registry), workspace.Manifest, f.scope)
			if refusal, ok := errors.AsType[*registry.Refusal](err); ok {
				report.Findings.Add(registry.RuleSlugTaken.At(workspace.Manifest.Get("slug").Place, "%s", a.dir.AsTyped(refusal.Message)).WithHint("%s", refusal.Hint))
				return a.report(report, f.format)
			} else if err != nil {
				return err
			}
			if err := workspace.RememberSlug(); err != nil {
				a.warn("a later change of the slug will go unnoticed: %v", err)
			}
			report.Summary = fmt.Sprintf("published %s, version %d", record.Slug, record.Version)
			changes := []registry.Change{}
			if changed {
				changes = a.showPublishedChanges(f.registry, record, f.format)
			} else {
				report.Summary = fmt.Sprintf("%s is unchanged, at version %d", record.Slug, record.Version)
			}
			record.Manifest = capability.Manifest{}
			report.Result = publishResult{record, changed, changes}
			return a.report(report, f.format)
		},
	}
	addRegistryFlag(command, &f.registry)
	addScopeFlag(command, &f.scope)
	addFormatFlag(command, &f.format)
	return command
}

// showPublishedChanges only warns of a failure, since the version is published by then.
func (a *app) showPublishedChanges(registryDir string, record registry.Record, format diag.Format) []registry.Change {
	stream := a.streamForPeople(format)
	changes, text := []registry.Change{}, ""
	opened, err := registry.Open(a.dir.Path(registryDir))
	if err == nil {
		changes, text, err = opened.ChangesSince(record, styleFor(stream))
	}
	if err != nil {
		a.warn("cannot show the changes: %v", err)
	} else if text != "" && format != diag.JSON {
		fmt.Fprintln(stream, text)
	}
	return changes
}
