package lint

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
)

// maxDescription is the Agent Skills limit, in characters.
const maxDescription = 1024

func (s *subject) checkContent() {
	for _, file := range slices.Concat(s.Skills, s.Instructions, s.Rules, s.Agents, s.Docs, s.Dropped) {
		if file.Source != nil && strings.HasPrefix(file.Source.Text, diag.BOM) {
			s.findings.Add(diag.ContentBOM.At(file.Source.Span(0, len(diag.BOM)), "the file starts with a byte order mark (BOM), which hides its frontmatter from some readers").
				WithHint("save it as UTF-8 without a BOM").WithFix(diag.Edit{End: len(diag.BOM)}))
		}
	}
	for _, skill := range s.Skills {
		if skill.Source == nil || skill.Command {
			continue
		}
		s.checkDescription(skill)
		s.checkLinks(skill)
		if skill.FilesLeftOut > 0 {
			s.findings.Add(diag.ContentBundleCap.At(firstLine(skill), "the skill has %d files, and the host lists only the first %d",
				len(skill.Files)+skill.FilesLeftOut, len(skill.Files)).
				WithHint("the list ends at %s; merge or remove %s", diag.Quote(skill.Files[len(skill.Files)-1]), diag.Count(skill.FilesLeftOut, "file")))
		}
	}
	for _, file := range s.Dropped {
		if file.Source == nil || s.hasUnclosedFrontmatter(file) || s.rootSkillNames(file) {
			continue
		}
		name, _, _ := strings.Cut(path.Base(file.Path), ".")
		s.findings.Add(diag.ContentNotAdmitted.At(firstLine(file), "the host drops %s: it has no \"name\" or \"id\" in its frontmatter", diag.Quote(file.Path)).
			WithHint("to make it a contribution, add `name: %s` between two --- lines at its top", diag.Printable(name)))
	}
}

func (s *subject) checkDescription(skill *kernel.Markdown) {
	place := firstLine(skill)
	if written := skill.Frontmatter.Get("description"); written != nil {
		place = written.KeyPlace
	}
	switch length := utf8.RuneCountInString(strings.TrimSpace(skill.Description)); {
	case length == 0 && !s.hasUnclosedFrontmatter(skill):
		s.findings.Add(diag.ContentNoDescription.At(place, "the skill %s has no description, so the model cannot tell when to use it", diag.Quote(skill.ID)).
			WithHint("add `description:` to the frontmatter: what the skill achieves, and which requests call for it"))
	case length > maxDescription:
		s.findings.Add(diag.ContentLongDescription.At(place, "the description has %d characters, and the limit is %d", length, maxDescription).
			WithHint("say what and when within 1,024 characters, and move the procedure to the body"))
	}
}

// hasUnclosedFrontmatter reports whether the loader has said already why the file's fields are not read.
func (s *subject) hasUnclosedFrontmatter(file *kernel.Markdown) bool {
	return slices.ContainsFunc(s.loaded[file.Source], func(f diag.Finding) bool { return f.Rule == diag.FrontmatterUnclosed })
}

// rootSkillNames reports whether the package is one skill that sends the agent to the file, which then need be no contribution.
func (s *subject) rootSkillNames(file *kernel.Markdown) bool {
	return slices.ContainsFunc(s.Skills, func(skill *kernel.Markdown) bool {
		return skill.Path == "SKILL.md" && skill.Source != nil && strings.Contains(skill.Source.Text, file.Path)
	})
}

func firstLine(file *kernel.Markdown) diag.Place {
	return file.Source.Span(file.Source.Line(1))
}
