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
	*baseline
	root  string // the folder as it is today
	whole bool   // the folder should still hold every one of them
}

// Open loads the release that name stands for: a folder, an archive, or each of the roots in a git revision.
func Open(ctx context.Context, name string, workDir vfs.WorkDir, roots []string) (_ *Earlier, err error) {
	earlier, count := &Earlier{name: name}, 0
	var old *baseline
	for _, root := range roots {
		if old == nil || old.fromGit { // a folder or an archive is the same for every root
			if old, err = openBaseline(ctx, name, workDir.Abs(name), root); err != nil {
				return nil, err
			}
		}
		count += len(old.packages)
		earlier.byRoot = append(earlier.byRoot, earlierRoot{baseline: old, root: root, whole: old.fromGit || len(roots) == 1})
	}
	if count == 0 {
		return nil, fmt.Errorf("%s has no package to compare with; name a folder or an archive of one, "+
			"or a git revision that has it in the same folder", diag.Quote(name))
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

// AddTo compares each package with its earlier self, and gives a report the findings and a line for each package.
// Config is a file of overrides, or "" for the nearest.
func (e *Earlier) AddTo(report *diag.Report, packages []*project.Package, config string) (pairings []Pairing, err error) {
	var findings diag.List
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
	if len(findings) == 0 && len(paired) == 0 {
		return nil, fmt.Errorf("no package in %s has the id or the folder of one here", diag.Quote(e.name))
	}
	report.Findings.Add(findings...)
	for _, pkg := range packages {
		pairing, outcome := Pairing{ID: pkg.ID, Version: pkg.Version, New: true}, "is new since"
		if old := paired[pkg.Package]; old != nil {
			pairing.OldVersion, pairing.New = old.Version, false
			outcome = "was compared with " + cmp.Or(old.Version, "its files") + " in"
			report.Findings.Add(Packages(old, pkg)...)
		}
		pairings = append(pairings, pairing)
		report.Details = append(report.Details, diag.Printable(strings.TrimSpace(pkg.ID+" "+pkg.Version)+" "+outcome+" "+e.name))
	}
	return pairings, nil
}

// pair matches packages by id, and the rest by folder. It returns the old ones that are gone.
func (r earlierRoot) pair(packages []*kernel.Package, paired map[*kernel.Package]*kernel.Package) []*kernel.Package {
	unpaired, gone := slices.Clone(packages), slices.Clone(r.packages)
	take := func(key func(id, dir string) [2]string) {
		waiting, taken := map[[2]string][]*kernel.Package{}, map[*kernel.Package]bool{}
		for _, old := range gone {
			k := key(old.ID, r.today(old))
			waiting[k] = append(waiting[k], old)
		}
		unpaired = slices.DeleteFunc(unpaired, func(pkg *kernel.Package) bool {
			k := key(pkg.ID, pkg.Dir)
			olds := waiting[k]
			if len(olds) > 0 {
				paired[pkg], taken[olds[0]], waiting[k] = olds[0], true, olds[1:]
			}
			return len(olds) > 0
		})
		gone = slices.DeleteFunc(gone, func(old *kernel.Package) bool { return taken[old] })
	}
	// The folder decides between packages that share an id.
	take(func(id, dir string) [2]string { return [2]string{id, dir} })
	take(func(id, _ string) [2]string { return [2]string{id} })
	if !r.whole { // one baseline for several folders pairs only by id
		return nil
	}
	take(func(_, dir string) [2]string { return [2]string{dir} })
	atRoot := slices.IndexFunc(unpaired, func(pkg *kernel.Package) bool { return pkg.Dir == r.root })
	if len(r.packages) == 1 && len(gone) == 1 && atRoot >= 0 {
		paired[unpaired[atRoot]] = gone[0]
		return nil
	}
	return gone
}

// today returns the folder that an old package would have now, or "" for one outside the release's folder.
func (r earlierRoot) today(old *kernel.Package) string {
	if folder, within := vfs.Relative(r.dir, old.Dir); within {
		return filepath.Join(r.root, folder)
	}
	return ""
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
