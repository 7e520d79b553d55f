package ship

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

// DeployOptions are the choices of one run. Prepare sets Output.
type DeployOptions struct {
	Options
	To    string // the folder that gets the package's folder
	Force bool   // replace a folder that deploy did not write
}

// A Deployment is a package as the host will have it.
type Deployment struct {
	*Contents        // without the mark
	Target    string // the package's folder, below Options.To
	// Steps are what is left to do, in order, before the package runs at its tier. Building the module is not among them.
	Steps []string

	id    string
	force bool
}

// deployFolderName is the folder of a package with a valid id: @scope/notes gives scope-notes.
// A folder such as skills would make the host take all of _packages/ for one package, so that id gives skills-package.
func deployFolderName(id string) string {
	if kernel.IsMarker(id) {
		return id + "-package"
	}
	return strings.ReplaceAll(strings.TrimPrefix(id, "@"), "/", "-")
}

// PlanDeployment builds and checks a package, and writes nothing to the target. There is no plan if the findings have errors.
func PlanDeployment(ctx context.Context, pkg *project.Package, options DeployOptions) (*Deployment, diag.List, error) {
	plan := &Deployment{Target: filepath.Join(options.To, deployFolderName(pkg.ID)), id: pkg.ID, force: options.Force}
	if kernel.IsValidID(pkg.ID) { // the check reports any other
		if err := plan.checkTarget(pkg.Dir); err != nil {
			return nil, nil, err
		}
	} else if !pkg.Verdict().HasErrors() {
		return nil, nil, fmt.Errorf("the id %s cannot name a folder; make it a lowercase npm name", diag.Quote(pkg.ID))
	}
	options.Output = plan.Target
	contents, findings, err := Prepare(ctx, pkg, options.Options)
	if contents == nil {
		return nil, findings, err
	}
	plan.Contents = contents
	plan.Steps, err = plan.stepsIn(ctx, pkg)
	return plan, findings, err
}

func (p *Deployment) checkTarget(source string) error {
	if folder := filepath.Dir(p.Target); vfs.Present(folder) && !vfs.IsFolder(folder) {
		return fmt.Errorf("%s is not a folder; --to takes one, such as a project's %s", diag.Quote(folder), kernel.DropFolder)
	}
	// A link in the target's place is replaced, and never followed.
	target := filepath.Join(vfs.RealPath(filepath.Dir(p.Target)), filepath.Base(p.Target))
	if vfs.Within(target, vfs.RealPath(source)) {
		return fmt.Errorf("%s holds the package's own source, which a deploy would replace; give --to another folder", diag.Quote(p.Target))
	}
	return p.checkReplaceable()
}
