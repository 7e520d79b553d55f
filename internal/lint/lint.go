// Package lint finds what the host loads but its users then trip over, and repairs what has one right answer.
package lint

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"neuralis/internal/diag"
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
	loaded   map[*diag.Source]diag.List // the loader's findings, by file
	speller  diag.Speller
	faulted  map[diag.Place]bool // where each of the loader's warnings and errors starts

	linkTargets []kernel.Named // of the skills' links, by absolute path

	handlers     routes.Handlers
	routes       routes.Table
	routesUnread bool // a route could not be read, so it may use features that are not listed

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
type Checked struct {
	*project.Package
	alone *subject
}

// CheckAlone is the first half of Check, for one package.
func CheckAlone(ctx context.Context, files *vfs.Files, dir string, options Options) (*Checked, error) {
	pkg, err := project.Load(ctx, files, dir, project.Options{Trust: options.Trust, Overrides: options.Config})
	if err != nil {
		return nil, err
	}
	if options.Icons != nil {
		pkg.JudgeIcons(options.Icons)
	}
	s, err := checkAlone(ctx, pkg)
	if err != nil {
		return nil, err
	}
	return &Checked{pkg, s}, nil
}

// CheckTogether is the second half of Check. It leaves the packages as they are, so they can be passed again.
func CheckTogether(ctx context.Context, packages []*Checked) *Result {
	subjects := make([]*subject, len(packages))
	for i, pkg := range packages {
		subjects[i] = new(*pkg.alone)
		subjects[i].findings = slices.Clone(pkg.alone.findings)
	}
	return checkTogether(ctx, subjects)
}

// Package checks one package that is loaded already. The findings include the loader's. The only error is the context's.
func Package(ctx context.Context, pkg *project.Package) (diag.List, error) {
	s, err := checkAlone(ctx, pkg)
	if err != nil {
		return nil, err
	}
	return checkTogether(ctx, []*subject{s}).Findings, ctx.Err()
}

func checkAlone(ctx context.Context, pkg *project.Package) (*subject, error) {
	s := &subject{Package: pkg, findings: slices.Clone(pkg.Findings), loaded: map[*diag.Source]diag.List{}, notedUninstalled: map[string]bool{}}
	s.faulted = map[diag.Place]bool{}
	for _, finding := range pkg.Findings {
		if finding.Rule.Check >= diag.Warning {
			s.faulted[diag.Place{Source: finding.Place.Source, Start: finding.Place.Start}] = true
		}
		s.loaded[finding.Place.Source] = append(s.loaded[finding.Place.Source], finding)
	}
	s.checkPortability()
	if err := s.checkCode(ctx); err != nil {
		return nil, err
	}
	s.checkContent()
	s.checkSkillScripts()
	s.checkCredentials()
	s.checkAssets()
	if err := s.checkUI(ctx); err != nil {
		return nil, err
	}
	if err := s.checkComponents(ctx); err != nil {
		return nil, err
	}
	scenario.Check(pkg.Package, pkg.Files, &s.findings)
	return s, nil
}

func checkTogether(ctx context.Context, subjects []*subject) *Result {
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

func (s *subject) namesIn(dir string) []string {
	entries, _ := s.Files.ReadDir(dir) // no folder, no suggestion
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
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
