package compare

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

// An Earlier is the packages of an earlier release.
type Earlier struct {
	name   string
	byRoot []earlierRoot
}

// An earlierRoot is the packages that one folder of the command line stood for.
type earlierRoot struct {
	*release
	root  string // the folder as it is today
	whole bool   // the folder should still hold every one of them
}

// A release is the packages of one baseline.
type release struct {
	packages []*kernel.Package
	byID     map[string][]*kernel.Package
	byFolder map[string]*kernel.Package // by the path from the baseline's folder
	fromGit  bool
}

// Open loads the release that name stands for: a folder, an archive, or each of the roots in a git revision.
func Open(ctx context.Context, name string, workDir vfs.WorkDir, roots []string) (_ *Earlier, err error) {
	earlier, count := &Earlier{name: name}, 0
	var old *release
	for _, root := range roots {
		if old == nil || old.fromGit { // a folder or an archive is the same for every root
			if old, err = openRelease(ctx, name, workDir.Abs(name), root); err != nil {
				return nil, err
			}
		}
		count += len(old.packages)
		earlier.byRoot = append(earlier.byRoot, earlierRoot{release: old, root: root, whole: old.fromGit || len(roots) == 1})
	}
	if count == 0 {
		return nil, fmt.Errorf("%s has no package to compare with; name a folder or an archive of one, "+
			"or a git revision that has it in the same folder", diag.Quote(name))
	}
	return earlier, nil
}

func openRelease(ctx context.Context, name, path, root string) (*release, error) {
	tree, err := openBaseline(ctx, name, path, root)
	if err != nil {
		return nil, err
	}
	r := &release{byID: map[string][]*kernel.Package{}, byFolder: map[string]*kernel.Package{}, fromGit: tree.FromGit}
	for _, dir := range project.Search(tree.Files, tree.Dir) {
		if !kernel.IsPackage(tree.Files, dir) {
			continue
		}
		pkg, err := kernel.Load(ctx, tree.Files, dir, kernel.Declared)
		if err != nil {
			return nil, err
		}
		r.packages, r.byID[pkg.ID] = append(r.packages, pkg), append(r.byID[pkg.ID], pkg)
		if folder, ok := vfs.Relative(tree.Dir, dir); ok {
			r.byFolder[folder] = pkg
		}
	}
	return r, nil
}

// A Pairing is a package and its earlier version.
type Pairing struct {
	ID         string `json:"id"`
	Version    string `json:"version"`
	OldVersion string `json:"oldVersion"`
	New        bool   `json:"new"` // the earlier release lacks the package
}

// Compare pairs each package with its earlier self, and returns the findings as `check` shows them.
// Config is a file of overrides, or "" for the nearest.
func (e *Earlier) Compare(packages []*project.Package, config string) (findings diag.List, pairings []Pairing) {
	paired := map[*kernel.Package]*kernel.Package{}
	below := map[string][]*kernel.Package{}
	for _, pkg := range packages {
		for dir := range vfs.Upwards(pkg.Dir) {
			below[dir] = append(below[dir], pkg.Package)
		}
	}
	for _, r := range e.byRoot {
		held := below[r.root]
		gone := r.pair(held, paired)
		if isOnePackage := len(held) == 1 && held[0].Dir == r.root; !isOnePackage {
			findings.Add(project.OverridesFor(vfs.Disk, r.root, config).ForCheck().Merge(r.report(gone))...)
		}
	}
	for _, pkg := range packages {
		pairing := Pairing{ID: pkg.ID, Version: pkg.Version, New: true}
		if old := paired[pkg.Package]; old != nil {
			pairing.OldVersion, pairing.New = old.Version, false
			findings.Add(Packages(old, pkg)...)
		}
		pairings = append(pairings, pairing)
	}
	return findings, pairings
}

// pair matches packages by id, and the rest by folder. It returns the old ones that are gone.
func (r earlierRoot) pair(packages []*kernel.Package, paired map[*kernel.Package]*kernel.Package) []*kernel.Package {
	sameFolder := func(pkg *kernel.Package) *kernel.Package {
		folder, _ := vfs.Relative(r.root, pkg.Dir)
		return r.byFolder[folder]
	}
	taken, done := map[*kernel.Package]bool{}, map[*kernel.Package]bool{}
	take := func(choose func(pkg *kernel.Package) *kernel.Package) {
		for _, pkg := range packages {
			if old := choose(pkg); old != nil && !taken[old] && !done[pkg] {
				paired[pkg], taken[old], done[pkg] = old, true, true
			}
		}
	}
	// The folder decides between packages that share an id.
	take(func(pkg *kernel.Package) *kernel.Package {
		if old := sameFolder(pkg); old != nil && old.ID == pkg.ID {
			return old
		}
		return nil
	})
	take(func(pkg *kernel.Package) *kernel.Package {
		if i := slices.IndexFunc(r.byID[pkg.ID], func(old *kernel.Package) bool { return !taken[old] }); i >= 0 {
			return r.byID[pkg.ID][i]
		}
		return nil
	})
	if !r.whole { // one baseline for several folders pairs only by id
		return nil
	}
	take(sameFolder)
	take(func(pkg *kernel.Package) *kernel.Package {
		if len(r.packages) == 1 && pkg.Dir == r.root {
			return r.packages[0]
		}
		return nil
	})
	return slices.DeleteFunc(slices.Clone(r.packages), func(old *kernel.Package) bool { return taken[old] })
}

func (r earlierRoot) report(gone []*kernel.Package) (findings diag.List) {
	place := diag.InFile(r.root)
	if manifest := filepath.Join(r.root, kernel.NPMManifest); vfs.Exists(manifest) {
		place = diag.InFile(manifest)
	}
	for _, old := range gone {
		findings.Add(rulePackageRemoved.At(place, "the package %s is gone", diag.Quote(old.ID)).
			WithHint("if that is meant, name the remaining packages' folders, or override the rule"))
	}
	return findings
}

var rulePackageRemoved = diag.Define(diag.Rule{
	ID: "breaking/package-removed", Basis: diag.Advice, Check: diag.Error, Command: againstOld,
	Summary:     "A package of the earlier release is gone, or has another id",
	Explanation: "Where a DIR stands for several packages, each is paired with the earlier one of its id, or else of its folder.",
	Failing:     plainManifest.At("old/demo/package.json").And(plainManifest.Replacing("demo", "tasks").At("new/tasks/package.json")),
	Passing:     plainManifest.At("old/demo/package.json").And(plainManifest.At("new/moved/package.json")),
})

// AddTo is Compare for a report, which gets the findings and a line for each package.
func (e *Earlier) AddTo(report *diag.Report, packages []*project.Package, config string) ([]Pairing, error) {
	findings, pairings := e.Compare(packages, config)
	if len(findings) == 0 && !slices.ContainsFunc(pairings, func(p Pairing) bool { return !p.New }) {
		return nil, fmt.Errorf("no package in %s has the id or the folder of one here", diag.Quote(e.name))
	}
	report.Findings.Add(findings...)
	for _, p := range pairings {
		outcome := "is new since"
		if !p.New {
			outcome = "was compared with " + cmp.Or(p.OldVersion, "its files") + " in"
		}
		report.Details = append(report.Details, diag.Printable(strings.TrimSpace(p.ID+" "+p.Version)+" "+outcome+" "+e.name))
	}
	return pairings, nil
}
