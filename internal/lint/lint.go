// Package lint finds what the host loads but its users then trip over, and repairs what has one right answer.
package lint

import (
	"cmp"
	"context"
	"os"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"neuralis/internal/build/ui"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/files/fspath"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/icons"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/sandbox/scenario"
)

// Options are the choices of one run.
type Options struct {
	Trust  kernel.Trust
	Icons  icons.List // the host's icon names, in place of what is known of them; nil for none
	Config string     // a file of overrides, in place of each package's nearest; "" for none
}

// A Result is the packages of one run, and the findings on all of them, with the severities of `check`.
type Result struct {
	Packages []*kernel.Package
	Findings diag.List
}

// A subject is a package under check.
type subject struct {
	*kernel.Package
	findings diag.List
	loaded   map[*diag.Source]diag.List // the loader's findings, by file

	handlers     routes.Handlers
	routes       routes.Table
	routesUnread bool // a route could not be read, so it may use features that are not listed

	referencedAssets map[string]bool // by path within the package
}

// Check loads the packages in the folders, and checks each of them and all of them together.
func Check(ctx context.Context, dirs []string, options Options) (*Result, error) {
	return check(ctx, dirs, options, nil)
}

// Package checks one package that is loaded already. The findings include the loader's.
func Package(pkg *kernel.Package) diag.List {
	return checkTogether([]*subject{checkAlone(pkg, Options{}, nil)}, Options{}, nil).Findings
}

func check(ctx context.Context, dirs []string, options Options, overlay document.Overlay) (*Result, error) {
	subjects := make([]*subject, len(dirs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, dir := range dirs {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			pkg, err := kernel.LoadEdited(dir, options.Trust, overlay)
			if err == nil {
				subjects[i] = checkAlone(pkg, options, overlay)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return checkTogether(subjects, options, overlay), nil
}

func checkAlone(pkg *kernel.Package, options Options, overlay document.Overlay) *subject {
	if options.Icons != nil {
		pkg.JudgeIcons(options.Icons)
	}
	s := &subject{Package: pkg, findings: slices.Clone(pkg.Findings), loaded: map[*diag.Source]diag.List{}}
	for _, finding := range pkg.Findings {
		s.loaded[finding.Place.Source] = append(s.loaded[finding.Place.Source], finding)
	}
	s.checkPortability()
	s.checkCode()
	s.checkContent()
	s.checkAssets()
	s.findings.Add(ui.Check(pkg)...)
	scenario.Check(pkg, overlay, &s.findings)
	return s
}

func checkTogether(subjects []*subject, options Options, overlay document.Overlay) *Result {
	checkFeatures(subjects)
	checkClashes(subjects)
	result := &Result{}
	configs := map[string]config{"": {}}
	for _, s := range subjects {
		s.checkInstall(subjects)
		path := cmp.Or(options.Config, findConfig(s.Dir))
		if _, read := configs[path]; !read {
			var faults diag.List
			configs[path] = readConfig(path, overlay, &faults)
			result.Findings.Add(faults.ForCheck()...)
		}
		findings := s.findings.ForCheck()
		configs[path].apply(findings)
		for _, finding := range findings {
			// A file that is only linked into the package belongs to someone else.
			if len(finding.Fix) > 0 && finding.Place.Path() != path && !fspath.ReallyWithin(s.Dir, finding.Place.Path()) {
				finding.Fix = nil
			}
			result.Findings.Add(finding)
		}
		result.Packages = append(result.Packages, s.Package)
	}
	result.Findings = result.Findings.Shown()
	return result
}

// reported says whether the loader has a finding at the place already. One cause gets one finding.
func (s *subject) reported(place diag.Place) bool {
	return slices.ContainsFunc(s.loaded[place.Source], func(f diag.Finding) bool {
		return f.Rule.Check >= diag.Warning && f.Place.Start == place.Start
	})
}

func namesIn(dir string) []string {
	entries, _ := os.ReadDir(dir) // no folder, no suggestion
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}
