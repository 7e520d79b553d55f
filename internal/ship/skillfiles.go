package ship

import (
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/lint"
	"neuralis/internal/project"
	"neuralis/internal/secret"
	"neuralis/internal/vfs"
)

// pathInText finds what may be a path in prose or in a command, such as scripts/fill.py.
var pathInText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[\pL\pN_.-]+(?:/[\pL\pN_.-]*[\pL\pN])+`)
})

// checkSkillFiles reports each file that a packed skill links to or names, and the archive lacks.
func (s *fileSelection) checkSkillFiles(pkg *project.Package) diag.List {
	packed := map[string]bool{}
	for _, file := range s.Files {
		for path := pkg.Abs(file.Path); !packed[path]; path = filepath.Dir(path) {
			packed[path] = true
		}
	}
	var findings diag.List
	for _, skill := range pkg.Skills {
		if !packed[pkg.Abs(skill.Path)] {
			continue
		}
		reported := map[string]bool{}
		for _, file := range slices.Concat(lint.LinkedFiles(pkg, skill), namedFiles(pkg.Package, skill)) {
			name, _ := vfs.Relative(pkg.Dir, file.Name)
			if name = filepath.ToSlash(name); packed[file.Name] || reported[name] || !packed[file.Place.Path()] {
				continue
			}
			reported[name] = true
			hint := hintLeftOut
			if i := slices.IndexFunc(s.Withheld, func(w withheldFile) bool { return w.covers(name) }); i >= 0 {
				hint = "it is never packed, since " + s.Withheld[i].Reason
			}
			findings.Add(rulePackLeftOut.At(file.Place, "the skill refers to %s, which is not in the archive", diag.Quote(name)).WithHint("%s", hint))
		}
	}
	return findings
}

// namedFiles returns, by absolute path, the files of a skill's folder that its SKILL.md names outside a link.
func namedFiles(pkg *kernel.Package, skill *kernel.Markdown) []kernel.Named {
	var files []kernel.Named
	folder := filepath.Dir(skill.Source.Path)
	for _, span := range pathInText().FindAllStringIndex(skill.Source.Text, -1) {
		place := skill.Source.Span(span[0], span[1])
		path := filepath.Join(folder, place.Text())
		// A skill may well tell its reader to make a file such as config/.env.
		if vfs.Within(folder, path) && pkg.Files.Exists(path) && !pkg.Files.IsFolder(path) &&
			secret.ByPath(place.Text()) == "" && !inClutter(place.Text()) {
			files = append(files, kernel.Named{Name: path, Place: place})
		}
	}
	return files
}
