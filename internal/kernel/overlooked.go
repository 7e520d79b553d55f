package kernel

import (
	"path"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

// maxHiddenEntries is how many entries of one hidden folder are searched for a contribution.
const maxHiddenEntries = 500

// explainOverlooked notes what other tools would load from the folder, and the host does not.
func (r *reader) explainOverlooked(files []entry, contributions []*Markdown, bundles map[string][]entry) {
	pkg := r.pkg
	empty := len(contributions) == len(pkg.Unmapped) && len(pkg.Tools)+len(pkg.Workflows)+len(pkg.Surfaces) == 0 && pkg.Runtime.Type == ""
	for _, folder := range r.tree.hidden {
		if skill, inSkill := nearest(bundles, path.Dir(folder)); !inSkill || skill == "." {
			r.explainHidden(folder, empty)
		}
	}
	loaded := map[string]bool{} // each contribution's path, and the folders above it
	for _, markdown := range slices.Concat(contributions, pkg.Dropped) {
		for name := markdown.Path; !loaded[name]; name = path.Dir(name) {
			loaded[name] = true
		}
	}
	for _, file := range files {
		if path.Base(file.path) == "plugin.json" {
			r.explainListed(file, loaded)
		}
	}
	if lost := slices.Concat(pkg.Dropped, pkg.Unmapped); empty && len(lost) > 0 && r.findings.Count(diag.Warning) == 0 {
		reason := `has no "name" or "id" in its frontmatter`
		if len(pkg.Dropped) == 0 {
			reason = "lies in no folder that the host takes for a package"
		}
		r.findings.Add(rulePackageNothingLoads.At(diag.InFile(pkg.Abs(lost[0].Path)), "nothing loads: %s %s", diag.Quote(lost[0].Path), reason).
			WithHint("`neuralis inspect` lists what is dropped and unmapped"))
	}
}

// explainHidden looks into a hidden folder within a content folder, or into any if nothing loads.
func (r *reader) explainHidden(folder string, empty bool) {
	inContent := slices.ContainsFunc(strings.Split(folder, "/"), func(name string) bool { return name != "docs" && slices.Contains(contentFolders, name) })
	if name := path.Base(folder); !inContent && !empty || slices.Contains([]string{".git", ".neuralis", ".authoring"}, name) {
		return
	}
	for queue, left := []string{folder}, maxHiddenEntries; len(queue) > 0 && left > 0; queue = queue[1:] {
		entries, _ := r.pkg.Files.ReadDirUpTo(r.pkg.Abs(queue[0]), left) // the host does not read it either
		left -= len(entries)
		for _, listed := range entries {
			file := path.Join(queue[0], listed.Name())
			if listed.IsDir() {
				queue = append(queue, file)
			} else if category := categorise(entry{path: file}, nil).category; category != "" && category != Doc {
				r.findings.Add(RuleContentOverlooked.At(diag.InFile(r.pkg.Abs(file)), "nothing in %s loads: the host passes over hidden folders", diag.Quote(folder)).
					WithHint("to ship what it holds, rename the folder without its dot"))
				return
			}
		}
	}
}

// explainListed reports each path of a plugin's lists that leads to no contribution.
func (r *reader) explainListed(file entry, loaded map[string]bool) {
	root := path.Dir(file.path)
	if marker := markerFolderOf(file.path); marker != "" && root == marker+"/plugin" {
		root = path.Dir(marker)
	} else if slices.Contains(pluginFolders, path.Base(root)) {
		root = path.Dir(root)
	}
	manifest := r.peekJSON(file)
	for _, key := range []string{"skills", "agents", "commands", "rules"} {
		list := manifest.Get(key)
		for _, listed := range append([]*document.Value{list}, list.Items()...) {
			if target := path.Join(root, listed.Str()); listed.Is(document.String) && !loaded[target] {
				reason := "it finds " + key + " by their folder, and reads no list in plugin.json"
				if !isPlainPath(target) || !r.pkg.has(target) {
					reason = "it is not in the package, and nothing that plugin.json lists is fetched"
				}
				r.findings.Add(RuleContentOverlooked.At(listed.Place, "the host does not load %s: %s", listed.Describe(), reason).
					WithHint("put it under %s/", key))
			}
		}
	}
}

var (
	// RuleContentOverlooked is among what `init --adopt` lists.
	RuleContentOverlooked = diag.Define(diag.Rule{
		ID: "content/overlooked", Basis: diag.Inference, Validate: diag.Note, Check: diag.Note, NeverFolded: true,
		Summary:     "The host does not look where a contribution lies",
		Explanation: "It finds contributions by their folders. It passes over hidden ones such as skills/.curated, and does not follow the lists of a plugin.json.",
		Failing:     example.Greeting("").At("skills/.curated/greet/SKILL.md"),
		Passing:     example.Greeting("").At("skills/curated/greet/SKILL.md"),
	})
	rulePackageNothingLoads = diag.Define(diag.Rule{
		ID: "package/nothing-loads", Basis: diag.Spec, Validate: diag.Note, Check: diag.Off, NeverFolded: true, Command: "validate",
		Summary:     "The package loads, and none of its markdown does",
		Explanation: "The host accepts the package, and finds nothing in it. `neuralis check` reports the files.",
		Failing:     example.File("agents/judge.md", "Be fair."),
		Passing:     example.File("agents/judge.md", "---\nname: judge\n---\nBe fair."),
	})
)
