package trial

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"neuralis/internal/capability"
	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// Test runs a workspace's Python tests, unless it has errors, and reports on those and on its scenarios.
func Test(ctx context.Context, workspace *capability.Workspace, isolated bool, timeout time.Duration) (diag.Report, []PythonResult, error) {
	manifest, results := workspace.Manifest, []PythonResult{}
	report := diag.Report{Findings: workspace.Findings, Summary: workspace.Name() + " is not tested"}
	for i, finding := range report.Findings {
		if finding.Rule == capability.RuleCapabilityEgress { // fixtures answer a test's calls, so it needs no egress
			report.Findings[i].Severity = diag.Warning
		}
	}
	if !report.OK() {
		return report, results, nil
	}
	if len(manifest.ImplementationTests()) > 0 {
		interpreter, err := FindPython(ctx, isolated)
		if err == nil {
			results, err = interpreter.Run(ctx, manifest, timeout)
		}
		if err != nil {
			return report, nil, err
		}
	}
	var failures diag.List
	for _, result := range results {
		if !result.OK {
			failures.Add(result.Finding)
		}
	}
	report.Findings = workspace.Overrides.Merge(report.Findings, failures, MissingMocks(manifest))
	report.Summary = fmt.Sprintf("%s checked, %d of %s passed",
		diag.Count(len(manifest.Scenarios()), "scenario"), len(results)-len(failures), diag.Count(len(results), "implementation test"))
	return report, results, nil
}

// FindTool finds a tool, and the errors of its own definition. The rest of a workspace may be unfinished,
// and so may its list of egress domains: nothing is sent.
func FindTool(workspace *capability.Workspace, name string) (capability.Tool, diag.List, error) {
	tool, found := workspace.Manifest.Tool(name)
	faults := slices.DeleteFunc(workspace.Findings, func(f diag.Finding) bool {
		elsewhere := found && (f.Place.Path() != tool.Place.Path() || f.Place.Start < tool.Place.Start || f.Place.Start >= tool.Place.End)
		return f.Severity != diag.Error || f.Rule == capability.RuleCapabilityEgress || elsewhere
	})
	if len(faults) > 0 || found {
		return tool, faults, nil
	}
	hint := "declare it in tools.json"
	if names := workspace.Manifest.ToolNames(); len(names) > 0 {
		hint = diag.DidYouMean(name, names) + "use " + diag.OneOf(names)
	}
	return tool, nil, fmt.Errorf("the capability has no tool %s; %s", diag.Quote(name), hint)
}

// CheckConfig only warns, as the host does of a stage's configuration.
func CheckConfig(manifest capability.Manifest, values *document.Value, warn func(format string, args ...any)) {
	for _, mismatch := range manifest.CheckSomeConfig(values) {
		warn("--config does not fit config-schema.json: %s", mismatch.Message)
	}
	fields := manifest.Get("config_schema", "properties").Keys()
	for _, member := range values.MembersExcept(fields...) {
		if field, _, _ := strings.Cut(member.Key, "."); !slices.Contains(fields, field) {
			warn("--config has %s, which is not a field of the configuration; %sdeclare it in config-schema.json", diag.Quote(member.Key), diag.DidYouMean(member.Key, fields))
		}
	}
}
