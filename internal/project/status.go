package project

import (
	"fmt"
	"math"
	"strings"

	"neuralis/internal/build/abi"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
)

// LocalModule is the reason why a package is partial if its module is the local builder's, which no host can load.
const LocalModule = "local-module"

// Partial is the kernel's, which knows only whether there is a module.
func (p *Package) Partial() string {
	if reason := p.Package.Partial(); reason != "" || p.Runtime.Type != kernel.WASM {
		return reason
	}
	module, _ := p.Files.ReadFile(p.Abs(p.Runtime.Module), math.MaxInt32) // what cannot be read has no stamp
	if stamp, ok := abi.ReadStamp([]byte(module)); ok && stamp.Host == nil {
		return LocalModule
	}
	return ""
}

// Inspect is the kernel's, and also tells of a local module. That makes the package partial where it lies on a host.
func (p *Package) Inspect(isOnHost bool) (kernel.Inspection, diag.List) {
	reason := p.Partial()
	isLocal := reason == LocalModule
	if isLocal && !isOnHost {
		reason = ""
	}
	inspection, findings := p.Package.Inspect(reason)
	inspection.LocalOnly = isLocal
	return inspection, findings
}

// Report says what the host does with the package, and what it finds there.
func (p *Package) Report() diag.Report {
	report := diag.Report{Findings: p.Overrides.ForHost().Merge(p.Findings), Summary: fmt.Sprintf("%s is refused as %s", p.ID, p.Trust), Result: struct {
		ID    string       `json:"id"`
		Trust kernel.Trust `json:"trust"`
	}{p.ID, p.Trust}}
	if p.Findings.HasErrors() {
		return report
	}
	var contents []string
	for _, part := range []struct {
		count int
		noun  string
	}{
		{len(p.Tools), "tool"}, {len(p.Skills), "skill"}, {len(p.Instructions), "instruction"}, {len(p.Rules), "rule"},
		{len(p.Agents), "agent"}, {len(p.Docs), "doc"}, {len(p.Workflows), "workflow"}, {len(p.Surfaces), "surface"},
	} {
		if part.count > 0 {
			contents = append(contents, diag.Count(part.count, part.noun))
		}
	}
	report.Summary = fmt.Sprintf("%s loads as %s", p.ID, p.Trust)
	if contents != nil {
		report.Summary += " (" + strings.Join(contents, ", ") + ")"
	}
	switch p.Partial() {
	case kernel.BuildMissing:
		report.Summary += ", and is partial until its code is built"
	case LocalModule:
		report.Summary += ", but its module is for local runs only"
	}
	return report
}
