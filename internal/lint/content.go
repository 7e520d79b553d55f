package lint

import (
	"path"
	"strings"
	"unicode/utf8"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
)

// maxDescription is the Agent Skills limit, in characters.
const maxDescription = 1024

func (s *subject) checkContent() {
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
		if file.Source == nil {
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
	case length == 0:
		s.findings.Add(diag.ContentNoDescription.At(place, "the skill %s has no description, so the model cannot tell when to use it", diag.Quote(skill.ID)).
			WithHint("add `description:` to the frontmatter: what the skill achieves, and which requests call for it"))
	case length > maxDescription:
		s.findings.Add(diag.ContentLongDescription.At(place, "the description has %d characters, and the limit is %d", length, maxDescription).
			WithHint("say what and when within 1,024 characters, and move the procedure to the body"))
	}
}

func firstLine(file *kernel.Markdown) diag.Place {
	return file.Source.Span(file.Source.Line(1))
}
