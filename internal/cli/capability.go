package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"neuralis/internal/capability"
	"neuralis/internal/capability/registry"
	"neuralis/internal/capability/trial"
	"neuralis/internal/diag"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

func (a *app) capabilityCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "capability",
		Short: "Write, publish, expand, test and share capability packs",
		Long: "A capability is a declarative package of tools, logic, variables and a prompt fragment.\n" +
			"It is written in a workspace, published to a registry, and expanded into an agent's configuration.",
	}
	command.AddCommand(
		a.capabilityInitCommand(), a.capabilityValidateCommand(), a.capabilityTestCommand(), a.capabilityTryCommand(),
		a.capabilityPublishCommand(), a.capabilityListCommand(), a.capabilityShowCommand(), a.capabilityExpandCommand(),
		a.capabilityExportCommand(), a.capabilityImportCommand(), a.capabilityDiffCommand(), a.capabilityCheckoutCommand(),
	)
	return command
}

// capabilityFlags are the flags that most of these commands have.
type capabilityFlags struct {
	registry string
	scope    capability.Scope
	format   diag.Format
	strict   bool
}

// addRegistryFlag adds --registry, which the command cannot do without.
func addRegistryFlag(command *cobra.Command, dir *string) {
	command.Flags().StringVar(dir, "registry", "", "the registry's folder, `REG`")
	command.PreRunE = func(*cobra.Command, []string) error {
		if *dir == "" {
			return usageErrorf("--registry is needed: name the registry's folder")
		}
		return nil
	}
}

// loadWorkspace loads the workspace that a command's optional DIR argument stands for.
func (a *app) loadWorkspace(args []string, scope capability.Scope, others capability.Lookup) (*capability.Workspace, error) {
	files := vfs.New(nil)
	if len(args) == 0 {
		dir, ok := capability.Find(files, a.dir.Abs("."))
		if !ok {
			return nil, fmt.Errorf("no %s is at or above this folder; name a workspace, or start one with `neuralis capability init`", capability.ManifestFile)
		}
		args = []string{dir}
	}
	dir, err := project.Folder(a.dir, args[0])
	if err != nil {
		return nil, err
	}
	return capability.Load(files, dir, scope, others), nil
}

// lookupIn finds capabilities in a registry, or nowhere if its folder is "".
func (a *app) lookupIn(registryDir string) (capability.Lookup, error) {
	if registryDir == "" {
		return nil, nil
	}
	opened, err := registry.Open(a.dir.Path(registryDir))
	if err != nil {
		return nil, err
	}
	return opened.Lookup, nil
}

// checkPython compiles the manifests' Python tools. A machine without Python gets a warning.
func (a *app) checkPython(ctx context.Context, manifests ...capability.Manifest) diag.List {
	findings, err := trial.CheckPython(ctx, manifests...)
	if err != nil && ctx.Err() == nil {
		a.warn("the syntax of the Python tools is not checked: %v", err)
	}
	return findings
}

// loadLinkedWorkspace is loadWorkspace, with the registry's capabilities at hand.
func (a *app) loadLinkedWorkspace(args []string, scope capability.Scope, registryDir string) (*capability.Workspace, error) {
	others, err := a.lookupIn(registryDir)
	if err != nil {
		return nil, err
	}
	return a.loadWorkspace(args, scope, others)
}
