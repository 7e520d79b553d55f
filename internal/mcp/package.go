package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/live"
	"neuralis/internal/sandbox"
	"neuralis/internal/vfs"
)

// A served is the last good state of one package. It does not change.
type served struct {
	sandbox *live.Sandbox
	// The tools are those of the module that runs, which may be older than the content.
	content, tools *kernel.Package
	settings       sandbox.Settings
	failure        string // why no module has been built
}

// Publish offers the outcome of a rebuild. A part that has failed stays as it last was, once it has been good.
func (s *Server) Publish(target *live.Target, box *live.Sandbox, outcome live.Outcome) {
	s.mutex.Lock()
	pkg := target.Package.Package
	next := s.packages[pkg.Dir]
	next.sandbox = box
	if next.content == nil || contentIsBroken(next.content) || !contentIsBroken(pkg) {
		next.content = pkg
	}
	next.tools, next.settings, next.failure = outcome.Good.Package.Package, outcome.Good.Settings, outcome.Good.Failure
	s.packages[pkg.Dir] = next
	var notices []func()
	for _, view := range s.views {
		notices = append(notices, view.update(s.offerTo(view.caller)))
	}
	s.mutex.Unlock()
	for _, notify := range notices {
		go notify() // a client that has stalled must not hold up the next build
	}
}

// contentIsBroken reports whether an error may have cost a package a prompt, a resource or the gate before one.
func contentIsBroken(pkg *kernel.Package) bool {
	return slices.ContainsFunc(pkg.Findings, func(finding diag.Finding) bool {
		folder, _, _ := strings.Cut(diag.Printer{Dir: pkg.Dir}.Relative(finding.Place.Path()), "/")
		return (finding.Severity == diag.Error || finding.Rule.OpensGate) && !slices.Contains([]string{"tools", "workflows", "src", "app"}, folder)
	})
}

func (p served) describe(caller sandbox.Session) Listing {
	listing := Describe(p.content, p.settings, caller)
	if p.tools != p.content {
		listing.Tools = Describe(p.tools, p.settings, caller).Tools
	}
	if p.tools.Runtime.Type != kernel.WASM {
		listing.Tools = nil
	}
	return listing
}

// Rebuild loads the package in dir, builds its module if it has one, and publishes it. An error is the environment's, or the runner's.
func (s *Server) Rebuild(ctx context.Context, runner live.Runner, box *live.Sandbox, files *vfs.Files, dir string) (diag.Report, error) {
	runner.LongLived = true
	target, err := runner.Load(ctx, files, dir)
	if err != nil {
		return diag.Report{}, err
	}
	outcome, err := box.Rebuild(ctx, runner, target)
	if err != nil || ctx.Err() != nil && !outcome.Current {
		return diag.Report{}, errors.Join(err, ctx.Err())
	}
	s.Publish(target, box, outcome)
	report := diag.Report{Findings: outcome.Findings, Summary: outcome.Summary}
	if target.Runtime.Type != kernel.WASM {
		summary := []string{fmt.Sprintf("checked %s as %s", diag.Printable(target.ID), target.Trust)}
		if len(target.Tools) > 0 && outcome.Current { // a broken manifest names no runtime
			summary = append(summary, `its tools are not served, since only runtime.type "wasm" runs here`)
		}
		report = diag.Report{Findings: target.Verdict(), Summary: strings.Join(summary, "; ")}
	}
	return report, nil
}
