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

const localNotice = "These modules are for local runs, and a host cannot load them; for a host, use `neuralis deploy`."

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
	Sizes     *SizeReport      // set by MeasureSizes
	// HostBytes is about how large a host's own build will be. MeasureSizes sets it, and so does Portable without a kernel.
	HostBytes int

	compiler string
	pkg      *project.Package
	program  *bundle.Program
	licences licences.Texts // of Portable
	// localBytes is the size of the embedded compiler's module.
	localBytes int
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

func isNoSource(f diag.Finding) bool { return f.Rule == ruleBuildNoSource }

// Summary words the outcome in one line.
func (r Result) Summary() string {
	if r.Module == nil {
		return r.untimedSummary()
	}
	return fmt.Sprintf("%s in %s", r.untimedSummary(), r.Elapsed.Round(time.Millisecond))
}

// untimedSummary is Summary without the time that the build took.
func (r Result) untimedSummary() string {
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

type jsonResult struct {
	ID           string       `json:"id"`
	Trust        kernel.Trust `json:"trust,omitzero"`
	Module       string       `json:"module,omitzero"`
	Bytes        int          `json:"bytes,omitzero"`
	Builder      Maker        `json:"builder,omitzero"`
	Tools        []string     `json:"tools,omitzero"`
	Routes       routes.Table `json:"routes,omitzero"`
	Milliseconds *int64       `json:"milliseconds,omitzero"`
	Sizes        *SizeReport  `json:"analysis,omitzero"`
}

// Report is the outcome as `neuralis build` prints it. Among several packages it has no time, and one that needs no build is skipped.
func (r Result) Report(amongSeveral bool) diag.Report {
	report := diag.Report{Findings: r.Findings, Summary: r.Summary()}
	if amongSeveral && r.pkg.Runtime.Type != kernel.WASM && slices.ContainsFunc(r.Findings, isNoSource) {
		report.Findings, report.Skipped = slices.DeleteFunc(slices.Clone(r.Findings), isNoSource), true
		report.Summary, report.Result = diag.Printable(r.pkg.ID)+" has no code to build", jsonResult{ID: r.pkg.ID}
	}
	if r.Module == nil {
		return report
	}
	builder, aside, notice := LocalBuilder, "for local runs only", localNotice
	if r.Kernel != nil {
		builder, aside, notice = HostBuilder, "with the host's builder", fmt.Sprintf("The host's builder made the modules: %s.", r.Kernel)
	}
	if amongSeveral {
		report.Summary, report.Notice = r.untimedSummary(), notice
	} else {
		report.Summary += ", " + aside
	}
	report.Result = jsonResult{
		ID: r.pkg.ID, Trust: r.pkg.Trust, Module: DistFolder + "/" + ModuleFile, Bytes: len(r.Module), Builder: builder,
		Tools: append([]string{}, r.Tools...), Routes: append(routes.Table{}, r.Routes...), Milliseconds: new(r.Elapsed.Milliseconds()),
		Sizes: r.Sizes,
	}
	if r.Sizes != nil {
		report.Details = r.Sizes.lines()
	}
	return report
}
