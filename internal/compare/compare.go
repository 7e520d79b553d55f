// Package compare says what a release breaks, and what more it may do, against an earlier one.
package compare

import (
	"cmp"
	"fmt"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
)

// A comparison is of one package with its earlier self.
type comparison struct {
	old, pkg *kernel.Package
	findings diag.List
	removed  removals
}

// Packages compares a package with its earlier self, and returns the findings as `check` shows them.
func Packages(old *kernel.Package, pkg *project.Package) diag.List {
	c := &comparison{old: old, pkg: pkg.Package, removed: removals{}}
	c.compareTools()
	c.compareRoutes()
	c.compareContent()
	switch {
	case hasBrokenManifest(pkg.Package): // which has its own finding
	case hasBrokenManifest(old):
		c.unsure(c.versionPlace(), "the earlier manifest cannot be read, so it was not compared")
	default:
		c.compareManifests()
	}
	c.findMentions()

	findings := pkg.Overrides.ForCheck().Merge(c.findings)
	if announcesBreaks(old.Version, pkg.Version) {
		for i, finding := range findings {
			if finding.Rule.Area() == "breaking" && finding.Rule.Check == diag.Error {
				findings[i].Severity = diag.Note
				findings[i].Hint = fmt.Sprintf("version %s allows this; say so in its release notes", diag.Printable(pkg.Version))
			}
		}
	}
	return findings
}

func hasBrokenManifest(pkg *kernel.Package) bool {
	return pkg.Definition == nil && kernel.HasManifest(pkg.Files, pkg.Dir)
}

func parseVersion(version string) (major, minor uint64, ok bool) {
	count, _ := fmt.Sscanf(strings.TrimPrefix(version, "v"), "%d.%d", &major, &minor)
	return major, minor, count > 0
}

// announcesBreaks reports whether a version has a higher major than the old one or, below 1.0, a higher minor.
func announcesBreaks(oldVersion, version string) bool {
	oldMajor, oldMinor, oldOK := parseVersion(oldVersion)
	major, minor, ok := parseVersion(version)
	return oldOK && ok && (major > oldMajor || major == 0 && oldMajor == 0 && minor > oldMinor)
}

// broke adds a breaking change. The hint offers the repair, or else the version that would allow the change.
func (c *comparison) broke(rule *diag.Rule, place diag.Place, repair, format string, args ...any) {
	next := "a new major version"
	if major, minor, ok := parseVersion(c.old.Version); ok && major == 0 {
		next = fmt.Sprintf("version 0.%d.0", minor+1)
	} else if ok {
		next = fmt.Sprintf("version %d.0.0", major+1)
	}
	c.findings.Add(rule.At(place, format, args...).WithHint("%s, or release this as %s", repair, next))
}

func (c *comparison) reaches(rule *diag.Rule, place diag.Place, format string, args ...any) {
	c.findings.Add(rule.At(place, format, args...).WithHint("if that is meant, tell those who install the update"))
}

func (c *comparison) unsure(place diag.Place, format string, args ...any) {
	c.findings.Add(ruleUnsure.At(place, format, args...).WithHint("check by hand that what worked before still does"))
}

// versionPlace is the place for what has no file any more: the version, which is what has to answer for it.
func (c *comparison) versionPlace() diag.Place {
	if version := cmp.Or(c.pkg.Definition.Get("version"), c.pkg.NPM.Get("version")); version != nil {
		return version.Place
	}
	if manifest := cmp.Or(c.pkg.Definition, c.pkg.NPM); manifest != nil {
		return manifest.Opening()
	}
	return diag.InFile(c.pkg.Dir)
}

// missingFrom returns the items that the other list lacks, by key, once each.
func missingFrom[T any](others, items []T, key func(T) string) (missing []T) {
	known := indexBy(others, key)
	for _, item := range items {
		if _, ok := known[key(item)]; !ok {
			known[key(item)], missing = item, append(missing, item)
		}
	}
	return missing
}

func indexBy[T any](items []T, key func(T) string) map[string]T {
	index := make(map[string]T, len(items))
	for _, item := range items {
		index[key(item)] = item
	}
	return index
}

// againstOld runs the examples that twoReleases makes.
const againstOld = "check new --against old"

// twoReleases puts one example in old/ and another in new/.
func twoReleases(before, after diag.Example) (both diag.Example) {
	for i, files := range []diag.Example{before, after} {
		if files[0].Path != kernel.NPMManifest {
			files = plainManifest.And(files)
		}
		for _, file := range files {
			file.Path = [...]string{"old/", "new/"}[i] + file.Path
			both = append(both, file)
		}
	}
	return both
}

var (
	plainManifest = example.File(kernel.NPMManifest, `{"name": "demo", "version": "1.0.0", "neuralis": {}}`)
	nextMajor     = plainManifest.Replacing("1.0.0", "2.0.0")
)

var ruleUnsure = diag.Define(diag.Rule{
	ID: "breaking/unsure", Basis: diag.Advice, Check: diag.Note, Command: againstOld,
	Summary: "The comparison cannot tell whether a change breaks callers",
	Explanation: "Two patterns, formats or conditions cannot be compared in general, and nor can a file that cannot be read. " +
		"A value in the old schema's \"examples\" that the new one refuses settles the question.",
	Failing: twoReleases(example.WithProperty(`{"pattern": "^ch_"}`), example.WithProperty(`{"pattern": "^(ch|py)_"}`)),
	Passing: twoReleases(example.WithProperty(`{"pattern": "^ch_"}`), example.WithProperty(`{}`)),
})
