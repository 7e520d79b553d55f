package cli

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/spf13/cobra"

	"neuralis/internal/build"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/hostkit"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/ship"
	"neuralis/internal/vfs"
)

type deployOptions struct {
	ship.DeployOptions
	trust         kernel.Trust
	format        diag.Format
	watch, strict bool
}

func (a *app) deployCommand() *cobra.Command {
	var options deployOptions
	command := &cobra.Command{
		Use:   "deploy [DIR] --to FOLDER",
		Short: "Check a package and write it, ready for a host",
		Long: "Check a package and write it as FOLDER/NAME, in one step. Its code and dependencies go as source that needs no install.\n\n" +
			"Where " + hostkit.Name + " is installed, the host's builder adds the module. Otherwise, build it on the host.",
		Example: "  neuralis deploy --to ~/.neuralis/projects/acme/_packages\n  neuralis deploy notes --to ../_packages --watch",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if options.To == "" {
				return usageErrorf("name the folder with --to, such as a project's %s", kernel.DropFolder)
			}
			if err := refuseWorkspace("deploy", args); err != nil {
				return err
			}
			if options.Compiler, err = compiler.New(compiler.Embedded); err != nil {
				return err
			}
			return a.onceOrWatch(command.Context(), args, options.watch, func(ctx context.Context, files *vfs.Files, dir string) error {
				return a.deploy(ctx, files, dir, options)
			})
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.To, "to", "", "write the package's folder into `FOLDER`")
	flags.BoolVar(&options.DryRun, "dry-run", false, "check and list the files, but write nothing to FOLDER, and do not start the host's builder")
	flags.BoolVar(&options.Force, "force", false, "replace a folder that deploy did not write")
	flags.BoolVar(&options.strict, "strict", false, "fail on warnings too")
	flags.BoolVarP(&options.watch, "watch", "w", false, "deploy again at each change, until interrupted")
	addTrustFlag(command, &options.trust)
	addFormatFlag(command, &options.format)
	return command
}

func (a *app) deploy(ctx context.Context, files *vfs.Files, dir string, options deployOptions) error {
	pkg, err := project.Load(ctx, files, dir, project.Options{Trust: options.trust})
	if err != nil {
		return err
	}
	progress := newProgress(a.stderr)
	options.OnStep, options.OnStart = progress.show, progress.announce
	plan, findings, err := ship.PlanDeployment(ctx, pkg, options.DeployOptions)
	progress.clear()
	if err != nil {
		return blameRefusal(err)
	}
	subject := fmt.Sprintf("%s as %s", diag.Printable(pkg.ID), pkg.Trust)
	report := diag.Report{Findings: findings, Strict: options.strict, Summary: "did not deploy " + subject}
	if !report.OK() {
		return a.report(report, options.format)
	}

	changed := false
	if !options.DryRun {
		if changed, err = plan.Write(ctx); err != nil {
			return err
		}
	}
	names, contents := describeFiles(plan.Files)
	report.Fields = shippedFields(plan.Contents)
	maps.Copy(report.Fields, map[string]any{"id": pkg.ID, "folder": plan.Target, "changed": changed, "steps": append([]string{}, plan.Steps...)})
	target := diag.Printable(plan.Target)
	switch {
	case options.DryRun:
		report.Summary = fmt.Sprintf("would deploy %s to %s: %s\n%s%s", subject, target, contents, diag.PrintableLines(strings.Join(names, "\n")), aboutModule(pkg, plan.Contents))
	case changed:
		report.Summary = fmt.Sprintf("deployed %s to %s: %s%s", subject, target, contents, aboutModule(pkg, plan.Contents))
	default:
		report.Summary = fmt.Sprintf("%s is up to date in %s: %s", subject, target, contents)
		if build.MakerIn(plan.Target) == build.NoBuilder {
			report.Summary += aboutModule(pkg, plan.Contents)
		}
	}
	if len(plan.Steps) > 0 {
		report.Summary += "\nTo get it onto the host:"
	}
	for i, step := range plan.Steps {
		report.Summary += fmt.Sprintf("\n%d. %s", i+1, diag.PrintableLines(strings.ReplaceAll(step, "\n", "\n     ")))
	}
	return a.report(report, options.format)
}
