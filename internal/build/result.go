package build

import (
	"fmt"
	"slices"
	"time"

	"neuralis/internal/build/bundle"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/hostkit"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/licences"
	"neuralis/internal/project"
	"neuralis/internal/safewrite"
)

const localNotice = "The local builder's module is in this tool's own wire format, which a host cannot load; for a host, use `neuralis deploy`."

// A Result is the outcome of a build.
type Result struct {
	Findings diag.List // the package's own too
	Module   []byte    // nil if Findings has errors
	Routes   routes.Table
	Tools    []string       // the names of those that have a handler
	Logs     []compiler.Log // what the code printed while it loaded
	Built    bool           // false after a failure, and when Ensure found its module fresh
	Elapsed  time.Duration

	Artifacts Artifacts        // set if Built
	Portable  []safewrite.File // the portable source, if it was needed
	Kernel    *hostkit.Kit     // whose builder was used; nil for the local one

	compiler string
	pkg      *project.Package
	program  *bundle.Program
	licences licences.Texts // of Portable
}

func (r *Result) setArtifacts(artifacts Artifacts) {
	r.Artifacts, r.Module, r.Built = artifacts, artifacts[ModuleFile], artifacts != nil
}

// MapStack rewrites the frames in a guest's error to the author's files, with paths from the package's folder.
func (r Result) MapStack(text string) string {
	if r.program == nil {
		return text
	}
	return r.program.MapStack(text)
}

// NeedsNoBuild reports whether the package has no code, and does not ask for the WASM runtime.
func (r Result) NeedsNoBuild() bool {
	return r.pkg.Runtime.Type != kernel.WASM && slices.ContainsFunc(r.Findings, isNoSource)
}

// ReportWithoutBuild is the outcome for a package that needs no build, where that is no fault.
func (r Result) ReportWithoutBuild() diag.Report {
	return diag.Report{
		Findings: slices.DeleteFunc(slices.Clone(r.Findings), isNoSource),
		Summary:  diag.Printable(r.pkg.ID) + " has no code to build",
		Fields:   map[string]any{"id": r.pkg.ID, "skipped": true},
	}
}

func isNoSource(f diag.Finding) bool { return f.Rule == ruleBuildNoSource }

// Summary words the outcome in one line.
func (r Result) Summary() string {
	if r.Module == nil {
		return r.UntimedSummary()
	}
	return fmt.Sprintf("%s in %s", r.UntimedSummary(), r.Elapsed.Round(time.Millisecond))
}

// UntimedSummary is Summary without the time that the build took.
func (r Result) UntimedSummary() string {
	if r.Module == nil {
		return fmt.Sprintf("%s as %s was not built", r.pkg.ID, r.pkg.Trust)
	}
	with := ""
	if r.compiler == compiler.ExtismJS {
		with = " with " + r.compiler
	}
	return fmt.Sprintf("built %s as %s%s: %s, %s, %s", r.pkg.ID, r.pkg.Trust, with, diag.Count(len(r.Tools), "tool"), diag.Count(len(r.Routes), "route"),
		diag.Size(int64(len(r.Module))))
}

// Report is the outcome as `neuralis build` prints it.
func (r Result) Report() diag.Report {
	report := diag.Report{Findings: r.Findings, Summary: r.Summary()}
	if r.Module == nil {
		return report
	}
	builder, notice := LocalBuilder, localNotice
	if r.Kernel != nil {
		builder, notice = HostBuilder, fmt.Sprintf("The host's builder made the module: %s.", r.Kernel)
	}
	report.Summary += "\n" + notice
	report.Fields = map[string]any{
		"id": r.pkg.ID, "trust": r.pkg.Trust.String(), "module": DistFolder + "/" + ModuleFile, "bytes": len(r.Module), "builder": builder,
		"tools": append([]string{}, r.Tools...), "routes": append(routes.Table{}, r.Routes...), "milliseconds": r.Elapsed.Milliseconds(),
	}
	return report
}
