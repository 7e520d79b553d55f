// Package lint finds what the host loads but its users then trip over, and repairs what has one right answer.
package lint

import (
	"context"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/project"
	"neuralis/internal/sandbox/scenario"
	"neuralis/internal/vfs"
)

// Options are the choices of one run.
type Options struct {
	Trust  kernel.Trust
	Icons  kernel.IconList // the host's icon names, in place of what is known of them; nil for none
	Config string          // a file of overrides, in place of each package's nearest; "" for none
	Types  bool            // also report TypeScript's errors
}

// A Result is the packages of one run, and the findings on all of them, with the severities of `check`.
type Result struct {
	Packages []*project.Package
	Findings diag.List
}

// A subject is a package under check.
type subject struct {
	*project.Package
	findings diag.List
	speller  diag.Speller
	faulted  map[diag.Place]bool   // where each of the loader's warnings and errors starts
	unclosed map[*diag.Source]bool // the files whose frontmatter the loader has reported as never closed

	linkTargets []kernel.Named // of the skills' links, by absolute path

	handlers routes.Handlers
	routes   routes.Table

	notedUninstalled map[string]bool // by the dependency's name
	referencedAssets map[string]bool // by path within the package
}

// Check loads the packages in the folders, and checks each of them and all of them together.
func Check(ctx context.Context, files *vfs.Files, dirs []string, options Options) (*Result, error) {
	packages := make([]*Checked, len(dirs))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, dir := range dirs {
		group.Go(func() (err error) {
			packages[i], err = CheckAlone(groupCtx, files, dir, options)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return CheckTogether(ctx, packages), ctx.Err()
}

// Checked is a package with the findings that no other package bears on. It holds until one of its files changes.
type Checked struct{ *subject }

// CheckAlone is the first half of Check, for one package.
func CheckAlone(ctx context.Context, files *vfs.Files, dir string, options Options) (*Checked, error) {
	pkg, err := project.Load(ctx, files, dir, project.Options{Trust: options.Trust, Overrides: options.Config})
	if err != nil {
		return nil, err
	}
	if options.Icons != nil {
		pkg.JudgeIcons(options.Icons)
	}
	if options.Types {
		return checkWithTypes(ctx, pkg)
	}
	return checkLoaded(ctx, pkg)
}

// Package checks one package that is loaded already. The findings include the loader's. The only error is the context's.
func Package(ctx context.Context, pkg *project.Package) (diag.List, error) {
	checked, err := checkLoaded(ctx, pkg)
	if err != nil {
		return nil, err
	}
	return CheckTogether(ctx, []*Checked{checked}).Findings, ctx.Err()
}

func checkLoaded(ctx context.Context, pkg *project.Package) (*Checked, error) {
	s := &subject{Package: pkg, findings: slices.Clone(pkg.Findings), unclosed: map[*diag.Source]bool{}, notedUninstalled: map[string]bool{}}
	s.faulted = map[diag.Place]bool{}
	for _, finding := range pkg.Findings {
		if finding.Rule.Check >= diag.Warning {
			s.faulted[diag.Place{Source: finding.Place.Source, Start: finding.Place.Start}] = true
		}
		if finding.Rule == document.RuleFrontmatterUnclosed {
			s.unclosed[finding.Place.Source] = true
		}
	}
	s.checkPortability()
	if err := s.checkCode(ctx); err != nil {
		return nil, err
	}
	s.checkContent()
	s.checkPlaceholders()
	s.checkPlugins()
	s.checkSkillScripts()
	s.checkCredentials()
	s.checkAssets()
	if err := s.checkUI(ctx); err != nil {
		return nil, err
	}
	scenario.Check(pkg.Package, pkg.Files, &s.findings)
	return &Checked{s}, nil
}

// CheckTogether is the second half of Check. It leaves the packages as they are, so they can be passed again.
func CheckTogether(ctx context.Context, packages []*Checked) *Result {
	subjects := make([]*subject, len(packages))
	for i, pkg := range packages {
		subjects[i] = new(*pkg.subject)
		subjects[i].findings = slices.Clone(pkg.findings)
	}
	checkFeatures(ctx, subjects)
	checkClashes(subjects)
	result := &Result{}
	for _, s := range subjects {
		s.checkInstall(subjects)
		s.checkCardMatches(subjects)
		for _, finding := range s.Overrides.ForCheck().Merge(s.findings) {
			// A file that is only linked into the package belongs to someone else.
			if path := finding.Place.Path(); len(finding.Fix) > 0 && path != s.Overrides.Path && !s.Files.ReallyWithin(s.Dir, path) {
				finding.Fix = nil
			}
			result.Findings.Add(finding)
		}
		result.Packages = append(result.Packages, s.Package)
	}
	result.Findings = diag.Merge(result.Findings)
	return result
}

// reported says whether the loader has a finding at the place already. One cause gets one finding.
func (s *subject) reported(place diag.Place) bool {
	return s.faulted[diag.Place{Source: place.Source, Start: place.Start}]
}

// lazyRegexp compiles a pattern on first use, which keeps it out of every command's start.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// Summary says what was checked, and at which tiers.
func (r *Result) Summary() string {
	packages := r.Packages
	if len(packages) == 1 {
		return fmt.Sprintf("%s as %s", diag.Printable(packages[0].ID), packages[0].Trust)
	}
	var tiers []string
	for tier := kernel.Untrusted; tier <= kernel.FirstParty; tier++ {
		switch count := len(slices.DeleteFunc(slices.Clone(packages), func(pkg *project.Package) bool { return pkg.Trust != tier })); {
		case count == len(packages):
			return fmt.Sprintf("%s as %s", diag.Count(count, "package"), tier)
		case count > 0:
			tiers = append(tiers, fmt.Sprint(count, " ", tier))
		}
	}
	return diag.Count(len(packages), "package") + " (" + strings.Join(tiers, ", ") + ")"
}
