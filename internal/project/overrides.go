package project

import (
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"neuralis/internal/diag"
	"neuralis/internal/vfs"
)

// OverridesFile is the name of a file of overrides.
const OverridesFile = "neuralis.check.json"

// Overrides decide the severity of findings. They come from one file, and the last one that matches a finding wins.
type Overrides struct {
	Path string // "" if there is no file

	overrides []override
	faults    diag.List // of the file itself
	forCheck  bool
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
		s.Path = nearest(files, dir)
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

// Merge turns the findings of a command's stages into the list that it shows and decides on. Outside `check`, lints stay hidden
// whatever their override, and a fault in the file of overrides is at most a warning: it is no reason to refuse a build.
func (s *Overrides) Merge(stages ...diag.List) diag.List {
	findings, faults := slices.Concat(stages...), slices.Clone(s.faults)
	for i, finding := range findings {
		if s.forCheck {
			findings[i].Severity = finding.Rule.Check
		} else if finding.Severity == diag.Off {
			continue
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
	return diag.Merge(findings, faults)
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
