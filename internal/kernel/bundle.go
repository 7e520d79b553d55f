package kernel

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode/utf16"
)

// MaxBundleFiles is how many of a skill's files the host lists.
const MaxBundleFiles = 64

// fillBundle lists a skill's files in the host's order.
func (r *reader) fillBundle(skill *Markdown, bundles map[string][]entry) {
	if skill.Category != Skill {
		return
	}
	if skill.Command {
		skill.Files = []string{path.Base(skill.Path)}
		return
	}
	type sortable struct {
		name  string
		rank  int
		units []uint16 // the host compares strings as JavaScript does
	}
	var files []sortable
	dir := path.Dir(skill.Path)
	for _, file := range bundles[dir] {
		if name := strings.TrimPrefix(file.path, dir+"/"); !file.link || r.leadsWithin(file.path) {
			files = append(files, sortable{name, bundleRank(name), utf16.Encode([]rune(name))})
		}
	}
	slices.SortFunc(files, func(a, b sortable) int { return cmp.Or(cmp.Compare(a.rank, b.rank), slices.Compare(a.units, b.units)) })
	for _, file := range files[:min(len(files), MaxBundleFiles)] {
		skill.Files = append(skill.Files, file.name)
	}
	skill.FilesLeftOut = len(files) - len(skill.Files)
}

func bundleRank(name string) int {
	if name == skillFile {
		return -1
	}
	folders := []string{"scripts/", "references/", "assets/", ""}
	return slices.IndexFunc(folders, func(folder string) bool { return strings.HasPrefix(name, folder) })
}
