package project

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/vfs"
)

// OverridesFile is the name of a file of overrides.
const OverridesFile = "neuralis.check.json"

// Overrides decide the severity of findings. They come from one file, and the last one that matches a finding wins.
type Overrides struct {
	Path string // "" if there is no file

	overrides    []override
	faults       diag.List // of the file itself
	forCheck     bool
	forHost      bool
	withoutFixes bool
}

type override struct {
	rule     *diag.Rule
	paths    []string // relative to the file's folder; none means every path
	severity diag.Severity
}

// OverridesFor reads the overrides of a folder: the named file, or else the nearest one at or above it within its repository.
func OverridesFor(files *vfs.Files, dir, named string) *Overrides {
	s := &Overrides{Path: named}
	if s.Path == "" {
		s.Path, files = nearest(files, dir), files.Confined(dir)
	}
	if s.Path != "" {
		s.overrides = read(files, s.Path, &s.faults)
	}
	return s
}

func nearest(files *vfs.Files, start string) string {
	for dir := range vfs.Upwards(start) {
		if path := filepath.Join(dir, OverridesFile); files.Exists(path) {
			return path
		}
		if files.Exists(filepath.Join(dir, ".git")) {
			break
		}
	}
	return ""
}

// ForCheck returns the same overrides on top of the severities of `check`.
func (s *Overrides) ForCheck() *Overrides {
	strict := *s
	strict.forCheck = true
	return &strict
}

// ForHost returns the same overrides on top of the host's own verdict, in which a gate that is left open is no error.
func (s *Overrides) ForHost() *Overrides {
	lenient := *s
	lenient.forHost = true
	return &lenient
}

// WithoutFixes returns the same overrides for files that `check --fix` does not read. Each fix becomes a suggestion.
func (s *Overrides) WithoutFixes() *Overrides {
	other := *s
	other.withoutFixes = true
	return &other
}

// Merge turns the findings of a command's stages into the list that it shows and decides on. Outside `check`, lints stay hidden
// whatever their override, and a fault in the file of overrides is at most a warning: it is no reason to refuse a build.
func (s *Overrides) Merge(stages ...diag.List) diag.List {
	findings, faults := slices.Concat(stages...), slices.Clone(s.faults)
	for i, finding := range findings {
		switch {
		case s.forCheck:
			findings[i].Severity = finding.Rule.Check
		case finding.Severity == diag.Off:
			continue
		case finding.Rule.OpensGate && !s.forHost:
			findings[i].Severity = diag.Error
		}
		for _, o := range s.overrides {
			if o.rule == finding.Rule && o.covers(filepath.Dir(s.Path), finding.Place.Path()) {
				findings[i].Severity = o.severity
			}
		}
	}
	for i, fault := range faults {
		faults[i].Severity = min(fault.Severity, diag.Warning)
		if s.forCheck {
			faults[i].Severity = fault.Rule.Check
		}
	}
	merged := diag.Merge(findings, faults)
	for i, finding := range merged {
		if s.withoutFixes && len(finding.Fix) > 0 {
			merged[i] = finding.WithFix().WithSuggestion(diag.Suggestion{Title: "Repair it: " + finding.Hint, Edits: finding.Fix})
		}
	}
	return merged
}

// MakesError reports whether an override raises the rule to an error, in any file.
func (s *Overrides) MakesError(rule *diag.Rule) bool {
	return slices.ContainsFunc(s.overrides, func(o override) bool { return o.rule == rule && o.severity == diag.Error })
}

// Covers reports whether an override sets the rule's severity in a file.
func (s *Overrides) Covers(rule *diag.Rule, path string) bool {
	return slices.ContainsFunc(s.overrides, func(o override) bool { return o.rule == rule && o.covers(filepath.Dir(s.Path), path) })
}

func (o override) covers(dir, path string) bool {
	if !vfs.Within(dir, path) {
		path = vfs.RealPath(path) // a file named on the command line keeps the spelling that it was given
	}
	relative, _ := filepath.Rel(dir, path)
	relative = filepath.ToSlash(relative)
	return len(o.paths) == 0 || slices.ContainsFunc(o.paths, func(pattern string) bool {
		return pattern == "." || pattern == relative ||
			doublestar.MatchUnvalidated(pattern, relative) || doublestar.MatchUnvalidated(pattern+"/**", relative)
	})
}

const configVersion = "1"

func read(files *vfs.Files, path string, findings *diag.List) (overrides []override) {
	root := document.ReadJSON(files, path, findings)
	must := document.Under(ruleCheckConfig, findings)
	if !must.Expect(root, document.Object, OverridesFile) {
		return nil
	}
	if version := root.Get("schema_version"); version != nil && version.Text != configVersion {
		findings.Add(ruleCheckConfig.At(version.Place, "schema_version is %s, and this release reads version %s", version.Describe(), configVersion).
			WithHint("upgrade neuralis, or write %s", configVersion))
		return nil
	}
	must.Closed(root, "$schema", "schema_version", "overrides")
	for _, entry := range must.Member(root, "overrides", document.Array).Items() {
		var faults diag.List
		if o := readOverride(entry, &faults); len(faults) == 0 {
			overrides = append(overrides, o)
		}
		findings.Add(faults...)
	}
	return overrides
}

func readOverride(entry *document.Value, faults *diag.List) override {
	var o override
	must := document.Under(ruleCheckConfig, faults)
	if !must.Expect(entry, document.Object, "an override") {
		return o
	}
	must.Closed(entry, "rule", "paths", "severity", "reason")
	fault := func(key, problem, hint string, near ...string) {
		place := entry.Place
		if value := entry.Get(key); value != nil {
			place = value.Place
		}
		faults.Add(ruleCheckConfig.At(place, "%q is %s: %s", key, entry.Get(key).Describe(), problem).
			WithHint("%s", hint).Suggest(entry.Get(key).Str(), near...))
	}

	id := entry.Get("rule").Str()
	if o.rule = diag.Lookup(id); o.rule == nil {
		fault("rule", "an override needs the id of a rule", "`neuralis explain` lists the rules", diag.Nearest(id, diag.RuleIDs(), 1)...)
	} else if o.rule.Validate == diag.Error && !o.rule.OpensGate {
		fault("rule", "that is an error under every command, and cannot be overridden", "repair what the rule reports, and remove this override")
	}
	var known bool
	if o.severity, known = diag.ParseSeverity(entry.Get("severity").Str()); !known {
		fault("severity", "an override needs one of the four severities", `write "off", "note", "warning" or "error"`)
	}
	if strings.TrimSpace(entry.Get("reason").Str()) == "" {
		fault("reason", "an override must say why it is there", `add "reason": "..." for the next reader`)
	}
	if paths := entry.Get("paths"); must.Is(paths, document.Array) && len(paths.Items()) == 0 {
		fault("paths", "an empty list matches nothing", "name a path, or leave the key out to match every path")
	}
	for _, pattern := range entry.Get("paths").Items() {
		if pattern.Str() == "" || !doublestar.ValidatePattern(pattern.Text) {
			faults.Add(ruleCheckConfig.At(pattern.Place, "%s is not a path pattern", pattern.Describe()).
				WithHint(`write a file, a folder or a glob, such as "skills/**/*.md"`))
		}
		o.paths = append(o.paths, strings.TrimPrefix(path.Clean(pattern.Text), "/"))
	}
	return o
}

var (
	ruleCheckConfig = diag.Define(diag.Rule{
		ID: "check/config", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error,
		Summary:     "An override in neuralis.check.json is wrong",
		Explanation: "An override names a rule, a severity and a reason, and may name paths. An error of validate cannot be overridden: the host would still refuse the package.",
		Failing:     example.File("neuralis.check.json", `{"overrides": [{"rule": "code/open-route", "severity": "off"}]}`),
		Passing:     example.File("neuralis.check.json", `{"overrides": [{"rule": "code/open-route", "severity": "off", "reason": "All of it is public."}]}`),
	})
)
