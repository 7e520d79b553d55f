package lsp

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"neuralis/internal/capability"
	"neuralis/internal/capability/trial"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/lint"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

// A checker keeps what it has found in each project, so that an edit costs only the projects that it touches.
type checker struct {
	options Options
	runs    [][]subject
	checked map[subject]*checked
}

// checked is one project's own result. It has pkg or workspace, unless the folder could not be read.
type checked struct {
	files     *vfs.Files
	realDir   string
	pkg       *lint.Checked
	workspace *capability.Workspace
	err       error
}

// A verdict is the findings on everything that the editor had open at one moment.
type verdict struct {
	editor   editorState
	findings diag.List
	faults   []error // of the machine
	checker  checker // a copy, from which to check another text
}

// check brings the results up to date. If the context ends, the verdict is incomplete, and finished projects are kept.
func (c *checker) check(ctx context.Context, editor editorState, changed changes) *verdict {
	overlay := editor.overlay()
	if files := vfs.New(overlay); changed.search || changed.everything || c.manifestCameOrWent(files, changed.paths) {
		c.runs = findProjects(files, editor)
	}
	c.checkProjects(ctx, overlay, changed)
	result := &verdict{editor: editor, checker: *c}
	if ctx.Err() != nil {
		return result
	}
	for _, run := range c.runs {
		var packages []*lint.Checked
		for _, member := range run {
			own := c.checked[member]
			if own.err != nil {
				result.faults = append(result.faults, fmt.Errorf("%s: %w", member.dir, own.err))
			}
			if own.pkg != nil {
				packages = append(packages, own.pkg)
			} else if own.workspace != nil {
				result.findings.Add(own.workspace.Findings...)
			}
		}
		result.findings.Add(lint.CheckTogether(ctx, packages).Findings...)
	}
	result.findings = diag.Merge(result.findings) // a package and a capability workspace may share a file
	return result
}

func (c *checker) manifestCameOrWent(files *vfs.Files, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool {
		dir := filepath.Dir(path)
		return filepath.Base(path) == kernel.NPMManifest &&
			kernel.HasManifest(files, dir) != slices.Contains(slices.Concat(c.runs...), subject{dir: dir, kind: withManifest})
	})
}

// checkProjects replaces the map of results, which earlier verdicts still read.
func (c *checker) checkProjects(ctx context.Context, overlay vfs.Overlay, changed changes) {
	paths := slices.Clone(changed.paths)
	for _, path := range changed.paths {
		paths = append(paths, vfs.RealPath(path))
	}
	projects := slices.Concat(c.runs...)
	results := make([]*checked, len(projects))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, member := range projects {
		if earlier := c.checked[member]; earlier != nil && !changed.everything && !earlier.dependsOn(member, paths) {
			results[i] = earlier
			continue
		}
		group.Go(func() error {
			if ctx.Err() != nil {
				return nil
			}
			own := &checked{files: vfs.New(overlay), realDir: vfs.RealPath(member.dir)}
			own.err = recovering(func() error { return own.fill(ctx, member, c.options) })
			if ctx.Err() == nil {
				results[i] = own
			}
			return nil
		})
	}
	_ = group.Wait() // each result holds its own error
	c.checked = map[subject]*checked{}
	for i, member := range projects {
		c.checked[member] = results[i]
	}
	maps.DeleteFunc(c.checked, func(_ subject, own *checked) bool { return own == nil })
}

func (c *checked) fill(ctx context.Context, member subject, options Options) (err error) {
	if member.kind != capabilityWorkspace {
		c.pkg, err = lint.CheckAlone(ctx, c.files, member.dir, options.Check)
		return err
	}
	c.workspace = capability.Load(c.files, member.dir, options.Scope, nil)
	findings, err := trial.CheckPython(ctx, c.workspace.Manifest)
	if err != nil {
		return fmt.Errorf("the syntax of the Python tools is not checked: %w", err)
	}
	c.workspace.Findings.Add(findings...)
	return nil
}

func (c *checked) dependsOn(member subject, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool {
		return vfs.Within(member.dir, path) || vfs.Within(c.realDir, path) || c.files.HasInput(path) || filepath.Base(path) == project.OverridesFile
	})
}

// owner gives the innermost project that holds a path, and those that are checked with it.
func (c *checker) owner(path string) (owner subject, own *checked, run []subject) {
	realPath := vfs.RealPath(path)
	for _, members := range c.runs {
		for _, member := range members {
			result := c.checked[member]
			if result != nil && (vfs.Within(member.dir, path) || vfs.Within(result.realDir, realPath)) && len(member.dir) > len(owner.dir) {
				owner, own, run = member, result, members
			}
		}
	}
	return owner, own, run
}
