package cli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/lint"
	"neuralis/internal/live"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

const workspaceHelp = "The root of an npm, Yarn or pnpm workspace stands for its packages."

// A selection is the packages that a command's DIR arguments stand for.
type selection struct {
	dirs []string
	// several goes by the arguments, so that a report keeps its shape when a workspace gains its second package.
	several bool
}

func selectPackages(files *vfs.Files, args []string) (selection, error) {
	s, seen := selection{several: len(args) > 1}, map[string]bool{}
	for i := range max(len(args), 1) {
		root, members, err := workspaceAt(files, args[i:])
		if err != nil {
			return s, err
		}
		s.several = s.several || len(members) > 0
		if len(members) == 0 || lint.HasContributions(files, root) { // as in check
			members = append([]string{root}, members...)
		}
		for _, dir := range members {
			if resolved := vfs.RealPath(dir); !seen[resolved] {
				seen[resolved], s.dirs = true, append(s.dirs, dir)
			}
		}
	}
	return s, nil
}

// workspaceAt is packageDir, and also returns the packages of that folder if it is a workspace's root.
func workspaceAt(files *vfs.Files, args []string) (dir string, members []string, err error) {
	dir, err = packageDir(files, args)
	if len(args) == 0 { // pnpm's root needs no package.json, so packageDir might pass it by
		for above := range vfs.Upwards(vfs.RealPath(".")) {
			if dir != "" && above == vfs.RealPath(dir) {
				break
			} else if project.IsWorkspaceRoot(files, above) {
				dir, err = above, nil
				break
			}
		}
	}
	if err != nil {
		return "", nil, err
	}
	members, err = project.Packages(files, dir)
	if err == nil && len(members) == 0 && project.IsWorkspaceRoot(files, dir) && !hasOwnContent(files, dir) {
		err = fmt.Errorf(`%s is the root of a workspace, and no member is a Neuralis package; check its patterns, or add "neuralis": {} to a member's %s`,
			diag.Quote(shownPath(dir)), kernel.NPMManifest)
	}
	return dir, members, err
}

// hasOwnContent reports whether a host would load anything from a folder that has no manifest.
func hasOwnContent(files *vfs.Files, dir string) bool {
	return lint.HasContributions(files, dir) || slices.ContainsFunc([]string{"tools", "workflows", "instructions"}, func(name string) bool {
		return files.IsFolder(filepath.Join(dir, name))
	})
}

// refuseWorkspace keeps a command that ships one package from taking a whole repository.
func refuseWorkspace(command string, args []string) error {
	files := vfs.New(nil)
	root, members, err := workspaceAt(files, args)
	if err != nil || len(members) == 0 {
		return err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s takes one package, and %s is the root of a workspace; name one of its packages:", command, diag.Quote(shownPath(root)))
	for _, dir := range members {
		text.WriteString("\n  " + diag.Printable(shownPath(dir)))
	}
	if lint.HasContributions(files, root) {
		fmt.Fprintf(&text, "\nTo %s the root itself, add \"neuralis\": {} to its %s.", command, kernel.NPMManifest)
	}
	return usageErrorf("%s", text.String())
}

func shownPath(path string) string { return printerFor(io.Discard).Relative(path) }

// runOn runs a round once, or at each change in the packages or their siblings. The round is given the first package.
func (a *app) runOn(ctx context.Context, s selection, siblings []string, watching bool, run round) error {
	if watching {
		return a.watch(ctx, live.WatchOptions{Dir: s.dirs[0], Siblings: slices.Concat(s.dirs[1:], siblings)}, run)
	}
	return run(ctx, vfs.New(nil), s.dirs[0])
}

// eachPackage is workspace.Each for work that can fail. The first failure, in the packages' order, ends it and names its package.
func eachPackage[T any](ctx context.Context, s selection, work func(context.Context, string) (T, error), collect func(string, T)) error {
	type outcome struct {
		value T
		err   error
	}
	return project.Each(ctx, s.dirs, func(ctx context.Context, dir string) (o outcome) {
		o.value, o.err = work(ctx, dir)
		return o
	}, func(dir string, o outcome) error {
		if o.err != nil {
			return fmt.Errorf("%s: %w", diag.Printable(shownPath(dir)), o.err)
		}
		collect(dir, o.value)
		return nil
	})
}

// A combinedReport gathers the reports of several packages into one.
type combinedReport struct {
	findings diag.List
	packages []map[string]any
	lines    []string
	failed   int
	skipped  int
}

// add takes the first line of the report's summary. Its fields may set "ok" and "skipped".
func (c *combinedReport) add(dir string, report diag.Report) {
	c.findings.Add(report.Findings...)
	fields := map[string]any{"dir": shownPath(dir), "ok": report.OK()}
	maps.Copy(fields, report.Fields)
	c.packages = append(c.packages, fields)
	line, _, _ := strings.Cut(report.Summary, "\n")
	c.lines = append(c.lines, diag.Printable(shownPath(dir))+": "+line)
	if fields["ok"] == false {
		c.failed++
	} else if fields["skipped"] == true {
		c.skipped++
	}
}

// report starts the summary with a verb and a count, such as "built 2 of 3 packages".
func (c *combinedReport) report(verb string) diag.Report {
	count := diag.Count(len(c.packages), "package")
	if done := len(c.packages) - c.failed - c.skipped; done < len(c.packages) {
		count = fmt.Sprint(done, " of ", count)
	}
	summary := verb + " " + count + "\n" + strings.Join(c.lines, "\n")
	return diag.Report{Findings: c.findings, Summary: summary, Fields: map[string]any{"packages": c.packages}}
}
