// Package deploy writes a package, ready for a host, into a folder such as a project's _packages/.
package deploy

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/files/fspath"
	"neuralis/internal/kernel"
	"neuralis/internal/load"
	"neuralis/internal/pack"
)

// Options are the choices of one run. Prepare sets Output.
type Options struct {
	pack.Options
	To    string // the folder that gets the package's folder
	Force bool   // replace a folder that deploy did not write
}

// A Plan is a package as the host will have it.
type Plan struct {
	*pack.Contents        // without the mark
	Target         string // the package's folder, below Options.To
	// Steps are what is left to do, in order, before the package runs at its tier. Building the module is not among them.
	Steps []string

	id    string
	force bool
}

// FolderName is the folder of a package with a valid id: @scope/notes gives scope-notes.
// A folder such as skills would make the host take all of _packages/ for one package, so that id gives skills-package.
func FolderName(id string) string {
	if kernel.IsMarker(id) {
		return id + "-package"
	}
	return strings.ReplaceAll(strings.TrimPrefix(id, "@"), "/", "-")
}

// Prepare builds and checks a package, and writes nothing to the target. There is no plan if the findings have errors.
func Prepare(ctx context.Context, pkg *load.Package, options Options) (*Plan, diag.List, error) {
	plan := &Plan{Target: filepath.Join(options.To, FolderName(pkg.ID)), id: pkg.ID, force: options.Force}
	if kernel.IsValidID(pkg.ID) { // the check reports any other
		if err := plan.checkTarget(pkg.Dir); err != nil {
			return nil, nil, err
		}
	} else if !pkg.Verdict().HasErrors() {
		return nil, nil, fmt.Errorf("the id %s cannot name a folder; make it a lowercase npm name", diag.Quote(pkg.ID))
	}
	options.Output = plan.Target
	contents, findings, err := pack.Prepare(ctx, pkg, options.Options)
	if contents == nil {
		return nil, findings, err
	}
	plan.Contents = contents
	plan.Steps, err = plan.stepsIn(ctx, pkg)
	return plan, findings, err
}

func (p *Plan) checkTarget(source string) error {
	if folder := filepath.Dir(p.Target); fspath.Present(folder) && !fspath.IsFolder(folder) {
		return fmt.Errorf("%s is not a folder; --to takes one, such as a project's %s", diag.Quote(folder), kernel.DropFolder)
	}
	// A link in the target's place is replaced, and never followed.
	target := filepath.Join(fspath.Real(filepath.Dir(p.Target)), filepath.Base(p.Target))
	if fspath.Within(target, fspath.Real(source)) {
		return fmt.Errorf("%s holds the package's own source, which a deploy would replace; give --to another folder", diag.Quote(p.Target))
	}
	return p.checkReplaceable()
}
