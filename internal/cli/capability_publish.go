package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"neuralis/internal/capability"
	"neuralis/internal/capability/registry"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/files/vfs"
)

func (a *app) capabilityPublishCommand() *cobra.Command {
	var registryDir string
	var scope capability.Scope
	var format diag.Format
	command := &cobra.Command{
		Use:   "publish [DIR] --registry REG",
		Short: "Validate a workspace and add it to a registry",
		Long: "Validate a workspace and add it to a registry, which is created if need be.\n\n" +
			"The version starts at 1, and rises only when the content has changed.",
		Example: "  neuralis capability publish order-status --registry registry",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			workspace, err := loadWorkspace(vfs.New(nil), args, scope)
			if err != nil {
				return err
			}
			report := diag.Report{Findings: workspace.Findings, Summary: workspaceName(workspace) + " is not published"}
			if !report.OK() {
				return a.report(report, format)
			}
			record, changed, err := registry.Publish(command.Context(), registryDir, workspace.Manifest, scope)
			if refusal, ok := errors.AsType[*registry.Refusal](err); ok {
				report.Findings.Add(ruleCapabilitySlugTaken.At(workspace.Manifest.Get("slug").Place, "%s", refusal.Message).WithHint("%s", refusal.Hint))
				return a.report(report, format)
			} else if err != nil {
				return err
			}
			if err := workspace.RememberSlug(); err != nil {
				a.warn("a later change of the slug will go unnoticed: %v", err)
			}
			report.Summary = fmt.Sprintf("published %s, version %d", record.Slug, record.Version)
			if !changed {
				report.Summary = fmt.Sprintf("%s is unchanged, at version %d", record.Slug, record.Version)
			}
			report.Fields = map[string]any{"slug": record.Slug, "definition_id": record.DefinitionID, "version": record.Version, "scope": record.Scope, "changed": changed}
			return a.report(report, format)
		},
	}
	addRegistryFlag(command, &registryDir)
	addScopeFlag(command, &scope)
	addFormatFlag(command, &format)
	return command
}

var (
	ruleCapabilitySlugTaken = diag.Define(diag.Rule{
		ID: "capability/slug-taken", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: "capability publish --registry registry",
		Summary:     "The registry has the slug in the other scope, or from an import",
		Explanation: "A tenant capability may not shadow a shared one, and an imported capability changes only at its origin.",
		Failing:     example.Workspace("").And(example.SharedRegistry("orders")),
		Passing:     example.Workspace("").And(example.SharedRegistry("payments")),
	})
)
