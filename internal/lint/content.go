package lint

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/kernel"
)

// maxDescription is the Agent Skills limit, in characters.
const maxDescription = 1024

func (s *subject) checkContent() {
	for _, file := range slices.Concat(s.Skills, s.Instructions, s.Rules, s.Agents, s.Docs, s.Dropped) {
		if file.Source != nil && strings.HasPrefix(file.Source.Text, diag.BOM) {
			s.findings.Add(ruleContentBOM.At(file.Source.Span(0, len(diag.BOM)), "the file starts with a byte order mark (BOM), which hides its frontmatter from some readers").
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
			s.findings.Add(ruleContentBundleCap.At(firstLine(skill), "the skill has %d files, and the host lists only the first %d",
				len(skill.Files)+skill.FilesLeftOut, len(skill.Files)).
				WithHint("the list ends at %s; merge or remove %s", diag.Quote(skill.Files[len(skill.Files)-1]), diag.Count(skill.FilesLeftOut, "file")))
		}
	}
	plainDocs := map[string][]*kernel.Markdown{} // by their docs/ folder
	for _, file := range s.Dropped {
		if file.Source == nil || s.unclosed[file.Source] || s.rootSkillNames(file) {
			continue
		}
		above, _, inDocs := strings.Cut("/"+file.Path, "/docs/")
		if inDocs && file.Category == kernel.Doc && !s.Overrides.Covers(ruleContentNotAdmitted, file.Source.Path) {
			folder := (above + "/docs/")[1:]
			plainDocs[folder] = append(plainDocs[folder], file)
			continue
		}
		name, _, _ := strings.Cut(path.Base(file.Path), ".")
		s.findings.Add(ruleContentNotAdmitted.At(firstLine(file), "the host drops %s: it has no \"name\" or \"id\" in its frontmatter", diag.Quote(file.Path)).
			WithHint("to make it a contribution, add `name: %s` between two --- lines at its top", diag.Printable(name)))
	}
	for folder, files := range plainDocs {
		s.findings.Add(ruleContentPlainDocs.At(firstLine(files[0]), `the host drops %s in %s with no "name" or "id" in the frontmatter`, diag.Count(len(files), "file"), diag.Quote(folder)).
			WithHint("that suits pages for people; to give one to agents, add `name:` between two --- lines at its top"))
	}
}

func (s *subject) checkDescription(skill *kernel.Markdown) {
	place, misspelt, near := firstLine(skill), "", []string(nil)
	if written := skill.Frontmatter.Get("description"); written != nil {
		place = written.KeyPlace
	} else {
		for _, member := range skill.Frontmatter.Members() {
			if near = diag.Nearest(member.Key, []string{"description"}, 1); near != nil {
				place, misspelt = member.KeyPlace, member.Key
				break
			}
		}
	}
	switch length := utf8.RuneCountInString(strings.TrimSpace(skill.Description)); {
	case length == 0 && !s.unclosed[skill.Source]:
		s.findings.Add(ruleContentNoDescription.At(place, "the skill %s has no description, so the model cannot tell when to use it", diag.Quote(skill.ID)).
			WithHint("add `description:` to the frontmatter: what the skill achieves, and which requests call for it").Suggest(misspelt, near...))
	case length > maxDescription:
		s.findings.Add(ruleContentLongDescription.At(place, "the description has %d characters, and the limit is %d", length, maxDescription).
			WithHint("say what and when within 1,024 characters, and move the procedure to the body"))
	}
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

var (
	ruleContentNoDescription = diag.Define(diag.Rule{
		ID: "content/no-description", Basis: diag.Spec, Check: diag.Warning,
		Summary:     "A skill has no description",
		Explanation: "The model sees only the description until it activates the skill, so it has no reason to.",
		Failing:     example.File(example.GreetSkillPath, "---\nname: greet\n---\nSay hello."),
		Passing:     example.GreetSkill("Say hello."),
	})
	ruleContentLongDescription = diag.Define(diag.Rule{
		ID: "content/long-description", Basis: diag.Advice, Check: diag.Warning,
		Summary:     "A skill's description is longer than 1,024 characters",
		Explanation: "That is the limit of the Agent Skills format, and the description is sent with every request.",
		Failing:     example.File(example.GreetSkillPath, "---\nname: greet\ndescription: "+diag.FillerMark+"\n---\nSay hello.").Filled("Greets. ", 200),
		Passing:     example.GreetSkill("Say hello."),
	})
	ruleContentBundleCap = diag.Define(diag.Rule{
		ID: "content/bundle-cap", Basis: diag.Spec, Check: diag.Warning,
		Summary:     "A skill has more than 64 files",
		Explanation: "The host tells the model of 64: SKILL.md, then scripts/, references/, assets/ and the rest. The others can still be read by name.",
		Failing:     example.GreetSkill("Say hello.").And(example.File("skills/greet/references/"+diag.CopyMark+".md", "A note.").Copied(64)),
		Passing:     example.GreetSkill("Say hello.").And(example.File("skills/greet/references/"+diag.CopyMark+".md", "A note.").Copied(63)),
	})
	ruleContentNotAdmitted = diag.Define(diag.Rule{
		ID: "content/not-admitted", Basis: diag.Spec, Check: diag.Warning,
		Summary:     "The host drops a markdown file",
		Explanation: "A file in agents/, rules/ or instructions/ is a contribution only if its frontmatter has a name or an id.",
		Failing:     example.File("rules/tone.md", "Be brief."),
		Passing:     example.File("rules/tone.md", "---\nname: tone\n---\nBe brief."),
	})
	ruleContentPlainDocs = diag.Define(diag.Rule{
		ID: "content/plain-docs", Basis: diag.Spec, Check: diag.Note,
		Summary: "A docs/ folder holds pages that the host drops",
		Explanation: "A page is a contribution only if its frontmatter has a name or an id. Most are meant for people, so the folder gets one note; `neuralis inspect` lists them. " +
			"A page that an override of content/not-admitted covers is reported under that rule.",
		Failing: example.File("docs/plan.md", "# A plan"),
		Passing: example.File("docs/plan.md", "---\nname: plan\n---\n# A plan"),
	})
	ruleContentBOM = diag.Define(diag.Rule{
		ID: "content/bom", Basis: diag.Advice, Check: diag.Note,
		Summary:     "A markdown file starts with a byte order mark",
		Explanation: "A reader that looks for --- in the first bytes then finds no frontmatter. Save the file as UTF-8 without the mark.",
		Failing:     example.GreetSkill("Say hello.").Replacing("---", diag.BOM+"---"),
		Passing:     example.GreetSkill("Say hello."),
	})
)
