package ship

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/build"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

// DeployOptions are the choices of one `deploy`.
type DeployOptions struct {
	Options
	To    string // the folder that gets the packages' folders, as the user typed it
	Force bool   // replace a folder that deploy did not write, or that has been edited
}

// A deployment is a package as the host will have it.
type deployment struct {
	*Contents        // without the mark
	Target    string // the package's folder, below DeployOptions.To

	id    string
	force bool
}

type deployed struct {
	shipped
	ID      string `json:"id"`
	Folder  string `json:"folder"`
	Changed bool   `json:"changed"`
	// Steps are what is left to do, in order, before the package runs at its tier. Building the module is not among them.
	Steps []string `json:"steps"`
}

// deployFolderName is the folder of a package with a valid id: @scope/notes gives scope-notes.
// A folder such as skills would make the host take all of _packages/ for one package, so that id gives skills-package.
func deployFolderName(id string) string {
	if kernel.IsMarker(id) {
		return id + "-package"
	}
	return strings.ReplaceAll(strings.TrimPrefix(id, "@"), "/", "-")
}

// Deploy checks and builds each package, and writes it as a folder.
func Deploy(ctx context.Context, files *vfs.Files, selected project.Selection, options DeployOptions) (diag.Report, error) {
	to := vfs.RealPath(selected.WorkDir.Path(options.To))
	err := selected.Skip(func(dir string) string {
		if !slices.Contains(selected.Roots, dir) && vfs.RealPath(filepath.Dir(dir)) == to {
			return "it is in the folder that --to names"
		}
		return ""
	})
	if err != nil {
		return diag.Report{}, err
	}
	return shipAll(ctx, files, selected, options.Options, "deploy", "deployed", func(s *shipment) error {
		s.output = filepath.Join(options.To, deployFolderName(s.pkg.ID))
		plan := &deployment{Target: selected.WorkDir.Path(s.output), id: s.pkg.ID, force: options.Force}
		s.checkOutput = func() error {
			plan.Contents = s.Contents
			_, err := plan.compare()
			return err
		}
		s.write = func(ctx context.Context) error { return s.deploy(ctx, plan, options.DryRun) }
		switch {
		case kernel.IsValidID(s.pkg.ID):
			return plan.checkTarget(s.pkg.Dir, options.To)
		case s.pkg.Verdict().HasErrors(): // the check reports the id
			return nil
		}
		return fmt.Errorf("the id %s cannot name a folder; make it a lowercase npm name", diag.Quote(s.pkg.ID))
	})
}

func (s *shipment) deploy(ctx context.Context, plan *deployment, dryRun bool) (err error) {
	common, subject, size := s.describe()
	result := deployed{shipped: common, ID: s.pkg.ID, Folder: s.output}
	if result.Steps, err = s.stepsAfter(ctx, plan); err == nil && !dryRun {
		result.Changed, err = plan.Write(ctx)
	}
	report := &s.report
	report.Result, report.Details = result, s.aboutModule(s.pkg)
	switch {
	case dryRun:
		report.Summary, report.Details = "would deploy "+subject+" to "+s.output+": "+size, slices.Concat(result.Files, report.Details)
	case result.Changed:
		report.Summary = "deployed " + subject + " to " + s.output + ": " + size
	default:
		report.Summary = subject + " is up to date in " + s.output + ": " + size
		if build.MakerIn(plan.Target) != build.NoBuilder {
			report.Details = nil
		}
	}
	if len(result.Steps) > 0 {
		report.Details = append(report.Details, "To get it onto the host:")
	} else if s.pkg.Trust == kernel.Trusted && (dryRun || result.Changed) {
		report.Details = append(report.Details, "On the host it is untrusted, with no network, until an admin raises it to trusted.")
	}
	for i, step := range result.Steps {
		report.Details = append(report.Details, fmt.Sprintf("%d. %s", i+1, strings.ReplaceAll(step, "\n", "\n     ")))
	}
	return err
}

func (p *deployment) checkTarget(source, to string) error {
	if folder := filepath.Dir(p.Target); vfs.Present(folder) && !vfs.IsFolder(folder) {
		return fmt.Errorf("%s is not a folder; --to takes one, such as a project's %s", diag.QuotePath(filepath.Clean(to)), kernel.DropFolder)
	}
	// A link in the target's place is replaced, and never followed.
	target := filepath.Join(vfs.RealPath(filepath.Dir(p.Target)), filepath.Base(p.Target))
	if vfs.Within(target, vfs.RealPath(source)) {
		return fmt.Errorf("%s holds the package's own source, which a deploy would replace; give --to another folder", diag.QuotePath(p.Target))
	}
	_, err := p.readMark()
	return p.unlessForced(err)
}
