// Package ship makes the files of packages that ship, writes them as folders or signed archives, and verifies those.
package ship

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"neuralis/internal/build"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

// A shipment is one package on its way to a folder or an archive.
type shipment struct {
	*Contents // nil if the package has errors
	pkg       *project.Package
	output    string // as the user would type it
	report    diag.Report
	// checkOutput, if set, refuses an output that the built contents must not replace.
	checkOutput func() error
	// write writes the contents, unless this is a dry run, and fills in the report.
	write func(context.Context) error
}

// shipped is what the results of `pack` and `deploy` share.
type shipped struct {
	Files      []string    `json:"files"`
	Builder    build.Maker `json:"builder"`
	NeedsBuild bool        `json:"needsBuild"`
	HostBytes  int         `json:"hostModuleBytes,omitzero"`
}

func (s *shipment) describe() (result shipped, subject, size string) {
	names, size := describeFiles(s.Files)
	return shipped{names, cmp.Or(s.Module, "none"), s.NeedsBuild, s.HostBytes}, fmt.Sprintf("%s as %s", s.pkg.ID, s.pkg.Trust), size
}

// shipAll has address set each package's output and write. It writes nothing until every output has been accepted
// and every package built. A package with errors does not stop the others.
func shipAll(ctx context.Context, files *vfs.Files, selected project.Selection, options Options, verb, past string, address func(*shipment) error) (diag.Report, error) {
	err := selected.Skip(func(dir string) string {
		holds := func(other string) bool { return other != dir && vfs.Within(dir, other) }
		if !kernel.HasManifest(files, dir) && slices.ContainsFunc(selected.Dirs, holds) {
			return "it holds other packages; to " + verb + " its own files, move them to a folder beside those"
		}
		return ""
	})
	if err != nil {
		return diag.Report{}, err
	}
	byDir, claimed := map[string]*shipment{}, claims{}
	var outputs []string
	for _, dir := range selected.Dirs {
		s := &shipment{}
		if s.pkg, err = project.Load(ctx, files, dir, project.Options{Trust: options.Trust}); err == nil {
			err = address(s)
		}
		if err != nil {
			return diag.Report{}, selected.Blame(dir, err)
		}
		if err := claimed.claim(s.output, selected.Shown(dir)); err != nil {
			return diag.Report{}, err
		}
		byDir[dir], outputs = s, append(outputs, selected.WorkDir.Path(s.output))
	}
	reports, err := project.Each(ctx, &selected, func(ctx context.Context, dir string) (report diag.Report, err error) {
		s := byDir[dir]
		s.report = diag.Report{Strict: options.Strict, Summary: fmt.Sprintf("did not %s %s as %s", verb, s.pkg.ID, s.pkg.Trust)}
		s.Contents, s.report.Findings, err = prepare(ctx, s.pkg, outputs, options)
		return s.report, err
	}, nil)
	if err != nil {
		return diag.Report{}, err
	}
	var refusals error
	for i, dir := range selected.Dirs {
		if check := byDir[dir].checkOutput; check != nil && reports[i].OK() {
			refusals = errors.Join(refusals, check())
		}
	}
	if refusals != nil {
		return diag.Report{}, refusals
	}
	var written []string
	for i, dir := range selected.Dirs {
		if !reports[i].OK() {
			continue
		}
		if err := byDir[dir].write(ctx); err != nil && written != nil {
			return diag.Report{}, fmt.Errorf("%w\nBefore that, it %s:%s", selected.Blame(dir, err), past, selected.List(written))
		} else if err != nil {
			return diag.Report{}, selected.Blame(dir, err)
		}
		reports[i], written = byDir[dir].report, append(written, dir)
	}
	if options.DryRun {
		past = "would " + verb
	}
	return selected.Combine(past, reports), nil
}

// claims holds what is to be written to each path. Paths that are one on macOS or Windows count as one.
type claims map[string]string

func (c claims) claim(path, source string) error {
	if other, taken := c[vfs.FoldPath(path)]; taken {
		return fmt.Errorf("%s and %s would both be written to %s, so nothing is written; change the id of one, or leave one out",
			diag.QuotePath(other), diag.QuotePath(source), diag.QuotePath(path))
	}
	c[vfs.FoldPath(path)] = source
	return nil
}
