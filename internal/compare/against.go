package compare

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"neuralis/internal/compare/baseline"
	"neuralis/internal/diag"
	"neuralis/internal/files/fspath"
	"neuralis/internal/files/vfs"
	"neuralis/internal/kernel"
	"neuralis/internal/lint"
	"neuralis/internal/load"
	"neuralis/internal/overrides"
)

// An Earlier is the packages of an earlier release.
type Earlier struct {
	byRoot []earlierRoot
}

// An earlierRoot is the packages that one folder of the command line stood for.
type earlierRoot struct {
	root     string // the folder as it is today
	oldDir   string
	packages []*kernel.Package
	whole    bool // the folder should still hold every one of them
}

// Open loads the release that name stands for: a folder, an archive, or each of the roots in a git revision.
func Open(ctx context.Context, name string, roots []string) (*Earlier, error) {
	earlier, count := &Earlier{}, 0
	for _, root := range roots {
		tree, err := baseline.Open(ctx, name, root)
		if err != nil {
			return nil, err
		}
		r := earlierRoot{root: root, oldDir: tree.Dir, whole: tree.FromGit || len(roots) == 1}
		for _, dir := range lint.Discover(tree.Files, tree.Dir) {
			if !kernel.IsPackage(tree.Files, dir) {
				continue
			}
			pkg, err := kernel.Load(ctx, tree.Files, dir, kernel.Declared)
			if err != nil {
				return nil, err
			}
			r.packages, count = append(r.packages, pkg), count+1
		}
		earlier.byRoot = append(earlier.byRoot, r)
	}
	if count == 0 {
		return nil, fmt.Errorf("%s has no package to compare with; name a folder or an archive of one, or a git revision that has it in the same folder", diag.Quote(name))
	}
	return earlier, nil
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
func (e *Earlier) Compare(packages []*load.Package, config string) (findings diag.List, pairings []Pairing) {
	paired := map[*kernel.Package]*kernel.Package{}
	for _, r := range e.byRoot {
		var held []*kernel.Package
		for _, pkg := range packages {
			if fspath.Within(r.root, pkg.Dir) {
				held = append(held, pkg.Package)
			}
		}
		gone := r.pair(held, paired)
		if isOnePackage := len(held) == 1 && held[0].Dir == r.root; r.whole && !isOnePackage {
			findings.Add(overrides.For(vfs.Disk, r.root, config).ApplyForCheck(r.report(gone))...)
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

// pair matches packages by id, and the rest by folder. It returns the old ones that are left over.
func (r earlierRoot) pair(packages []*kernel.Package, paired map[*kernel.Package]*kernel.Package) []*kernel.Package {
	sameID := func(old, pkg *kernel.Package) bool { return old.ID == pkg.ID }
	sameFolder := func(old, pkg *kernel.Package) bool {
		relative, _ := fspath.Relative(r.root, pkg.Dir)
		return old.Dir == filepath.Join(r.oldDir, relative)
	}
	onlyChoice := func(_, pkg *kernel.Package) bool { return r.whole && len(r.packages) == 1 && pkg.Dir == r.root }
	left, done := slices.Clone(r.packages), map[*kernel.Package]bool{}
	for _, matches := range []func(old, pkg *kernel.Package) bool{sameID, sameFolder, onlyChoice} {
		for _, pkg := range packages {
			// One package as the baseline of several folders belongs only to the one with its id.
			if i := slices.IndexFunc(left, func(old *kernel.Package) bool { return (r.whole || sameID(old, pkg)) && matches(old, pkg) }); i >= 0 && !done[pkg] {
				paired[pkg], done[pkg] = left[i], true
				left = slices.Delete(left, i, i+1)
			}
		}
	}
	return left
}

func (r earlierRoot) report(gone []*kernel.Package) (findings diag.List) {
	place := diag.InFile(r.root)
	if manifest := filepath.Join(r.root, kernel.NPMManifest); fspath.Exists(manifest) {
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
	Summary:     "A package of the earlier release is gone",
	Explanation: "Where a DIR stands for several packages, each is paired with the earlier one of its id, or else of its folder.",
	Failing:     plainManifest.At("old/demo/package.json").And(plainManifest.Replacing("demo", "tasks").At("new/tasks/package.json")),
	Passing:     plainManifest.At("old/demo/package.json").And(plainManifest.At("new/moved/package.json")),
})
