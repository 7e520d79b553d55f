package dev

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/build/ui"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/lint"
	"neuralis/internal/live"
	"neuralis/internal/vfs"
)

// Rebuild checks the package and builds what it has of a WASM module and a browser module. Each that builds
// replaces its last good one. Lints are reported, and hold nothing back. An error is the environment's, or the runner's.
func (s *Server) Rebuild(ctx context.Context, files *vfs.Files, dir string) (diag.Report, error) {
	next := s.current().successor()
	defer s.publish(next)
	runner := s.options.Runner
	reports := &keptReports{Observer: runner.Observer}
	runner.Observer = reports
	target, err := runner.Load(ctx, files, dir)
	if err != nil {
		if ctx.Err() == nil {
			next.showLoadFailure(files, dir, reports.findings, err)
			next.Catalog.StartedWith = runner.Scenario
		}
		return diag.Report{}, err
	}
	pkg := target.Package.Package
	r := round{server: s, next: next, target: target, pkg: pkg}
	err = errors.Join(r.buildSandbox(ctx), r.buildUI(ctx), r.check(ctx))
	target.RefreshTypes(ctx) // also where neither builder has work
	if ctx.Err() != nil {
		return diag.Report{}, ctx.Err() // a newer round follows, or the server is closing
	}
	if next.pkg != nil {
		// A note is worth reading once, not at each save.
		r.findings = slices.DeleteFunc(r.findings, func(f diag.Finding) bool { return f.Severity == diag.Note })
	}
	isFirst, isValid := next.pkg == nil, !pkg.Findings.HasErrors()
	if isFirst || isValid {
		next.showPackage(pkg)
	}
	// A preview stays as it is while its own part is broken, so that the author keeps its state.
	if isFirst || isValid && !r.uiFailed {
		err = errors.Join(err, s.preview.Show(ctx, pkg, r.modules, target.Settings.Caller()))
		next.showPreview(pkg)
	}
	next.showFindings(files, pkg.Dir, r.findings)
	if err != nil {
		next.showFailure(err)
	}
	return diag.Report{Findings: r.findings, Summary: strings.Join(r.summaries, "; ")}, err
}

// keptReports passes reports on, and keeps their findings for the page.
type keptReports struct {
	live.Observer
	findings diag.List
}

func (k *keptReports) Report(report diag.Report) error {
	k.findings.Add(report.Findings...)
	return k.Observer.Report(report)
}

// A round is one rebuild in progress.
type round struct {
	server *Server
	next   *snapshot
	target *live.Target
	pkg    *kernel.Package

	findings  diag.List
	summaries []string
	modules   []ui.Module
	uiFailed  bool
}

func (r *round) buildSandbox(ctx context.Context) error {
	outcome, err := r.server.sandbox.Rebuild(ctx, r.server.options.Runner, r.target)
	r.findings.Add(outcome.Findings...)
	if ctx.Err() == nil || outcome.Current {
		r.server.mcp.Publish(r.target, r.server.sandbox, outcome)
	}
	if outcome.Summary != "" {
		r.summaries = append(r.summaries, outcome.Summary)
	}
	r.next.Catalog = r.next.Catalog.next(r.server.options.Runner, outcome.Good, r.pkg)
	return err
}

func (r *round) buildUI(ctx context.Context) error {
	if r.pkg.AppModule == nil {
		return nil
	}
	result, err := ui.Make(ctx, r.target.Package, r.server.options.UI)
	r.findings.Add(result.Findings...)
	r.uiFailed = err != nil || result.Findings.HasErrors()
	r.modules = result.LoadOrder()
	for _, module := range r.modules {
		// The record is written last, so it stands for a provider's whole build. The package's own dist/ is never watched.
		r.pkg.Files.Expect(filepath.Join(module.Dir, ui.RecordPath))
	}
	if err == nil {
		r.summaries = append(r.summaries, result.Summary())
	}
	return err
}

// check adds the lints. The loader's findings come with each build too, at other severities; the worst stays.
func (r *round) check(ctx context.Context) error {
	linted, err := lint.Package(ctx, r.target.Package)
	r.findings = diag.Merge(r.findings, slices.DeleteFunc(slices.Clone(linted), isCoveredByBuilds))
	if len(r.summaries) == 0 {
		r.summaries = []string{fmt.Sprintf("checked %s as %s", diag.Printable(r.pkg.ID), r.pkg.Trust)}
	}
	return err
}

// isCoveredByBuilds reports whether a lint is about a build or its output, on which the round has reported already.
func isCoveredByBuilds(finding diag.Finding) bool {
	if strings.HasPrefix(finding.Rule.ID, "ui/") {
		return !slices.Contains(lint.ComponentRules, finding.Rule)
	}
	ofModule := []*diag.Rule{lint.RuleCodeNotBuilt, lint.RuleCodeStaleDist, lint.RuleCodeForeignDist, lint.RuleCodeNotInstalled}
	return slices.Contains(ofModule, finding.Rule)
}
