package dev

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/build"
	"neuralis/internal/build/ui"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/lint"
	"neuralis/internal/sandbox"
)

// Steps are the parts of a rebuild that the command's flags decide.
type Steps struct {
	Load func() (*kernel.Package, error)
	// Start builds a WASM package and opens a sandbox for it. The host is nil if the build has errors.
	Start func(ctx context.Context, pkg *kernel.Package) (build.Result, *sandbox.Host, error)
}

// An Outcome is what one rebuild found.
type Outcome struct {
	Report diag.Report
	Inputs []string // the files to watch
}

// Rebuild checks the package and builds what it has of a WASM module and a browser module. Each that builds
// replaces its last good one. Lints are reported, and hold nothing back. An error is one of the steps' own.
func (s *Server) Rebuild(ctx context.Context) (Outcome, error) {
	next := s.current().successor()
	defer s.publish(next)
	pkg, err := s.options.Steps.Load()
	if err != nil {
		next.showFailure(err)
		return Outcome{}, err
	}
	r := round{server: s, next: next, pkg: pkg}
	err = errors.Join(r.buildSandbox(ctx), r.buildUI(ctx))
	r.check()
	if next.pkg != nil {
		// A note is worth reading once, not at each save.
		r.findings = slices.DeleteFunc(r.findings, func(f diag.Finding) bool { return f.Severity == diag.Note })
	}
	// A page that is shown stays as it is while its own part is broken, so that the author keeps its state.
	if next.pkg == nil || !r.pageIsBroken() {
		next.showPackage(pkg, r.modules)
	}
	next.showFindings(pkg, r.findings)
	if err != nil {
		next.showFailure(err)
	}
	return Outcome{diag.Report{Findings: r.findings, Summary: strings.Join(r.summaries, "; ")}, r.inputs}, err
}

// A round is one rebuild in progress.
type round struct {
	server *Server
	next   *snapshot
	pkg    *kernel.Package

	findings  diag.List
	summaries []string
	inputs    []string
	modules   []ui.Module
	uiFailed  bool
}

func (r *round) pageIsBroken() bool {
	return r.uiFailed || r.pkg.Findings.HasErrors()
}

func (r *round) buildSandbox(ctx context.Context) error {
	if r.pkg.Runtime.Type != kernel.WASM {
		// A manifest that is half typed says nothing of the runtime.
		if !r.pkg.Findings.HasErrors() {
			r.server.replaceSandbox(nil)
			r.next.Tools, r.next.Routes = nil, nil
		}
		return nil
	}
	result, host, err := r.server.options.Steps.Start(ctx, r.pkg)
	r.findings.Add(result.Findings...)
	r.inputs = append(r.inputs, result.Inputs...)
	if err != nil {
		return err
	}
	if host != nil {
		r.server.replaceSandbox(host)
		r.next.showEndpoints(r.pkg, result.Routes)
	}
	summary := result.Summary()
	if host != nil && !result.Built {
		summary = fmt.Sprintf("loaded %s as %s from dist/, which is up to date", diag.Printable(r.pkg.ID), r.pkg.Trust)
	}
	r.summaries = append(r.summaries, summary)
	return nil
}

func (r *round) buildUI(ctx context.Context) error {
	if r.pkg.AppModule == nil {
		return nil
	}
	result, err := ui.Build(ctx, r.pkg, r.server.options.UI)
	r.findings.Add(result.Findings...)
	r.inputs = append(r.inputs, result.Inputs...)
	r.uiFailed = err != nil || result.Findings.HasErrors()
	r.modules = ui.LoadOrder(r.pkg.Dir)
	for _, module := range r.modules {
		// The record is written last, so it stands for a provider's whole build. The package's own dist/ is never watched.
		r.inputs = append(r.inputs, filepath.Join(module.Dir, ui.RecordPath))
	}
	if err == nil {
		r.summaries = append(r.summaries, result.Summary())
	}
	return err
}

// check adds the lints. The loader's findings come with each build too, at other severities; the worst stays.
func (r *round) check() {
	for _, finding := range lint.Package(r.pkg) {
		// The builds have just said all that there is to say of their output.
		ofOutput := strings.HasPrefix(finding.Rule.ID, "ui/") || slices.Contains([]*diag.Rule{lint.RuleCodeNotBuilt, lint.RuleCodeStaleDist, lint.RuleCodeForeignDist}, finding.Rule)
		if !ofOutput {
			r.findings.Add(finding)
		}
	}
	type cause struct {
		rule    *diag.Rule
		path    string
		start   int
		message string
	}
	seen := map[cause]bool{}
	r.findings = slices.DeleteFunc(r.findings.Shown(), func(f diag.Finding) bool {
		key := cause{f.Rule, f.Place.Path(), f.Place.Start, f.Message}
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
	if len(r.summaries) == 0 {
		r.summaries = []string{fmt.Sprintf("checked %s as %s", diag.Printable(r.pkg.ID), r.pkg.Trust)}
	}
}
