package lint

import (
	"path"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

// What `add` writes where it is given no description.
const (
	ToolPlaceholder     = "Say here what the tool does, and when to use it."
	SkillPlaceholder    = "Say here what the skill achieves. Use when the user asks for it."
	WorkflowPlaceholder = "Say here what the workflow does, and when to use it."
	WidgetPlaceholder   = "Put the content of the widget here."
	CardPlaceholder     = "Draw the result of the tool here."
)

func (s *subject) checkPlaceholders() {
	described := func(owner *document.Value, placeholder, hint string) {
		if description := owner.Get("description"); strings.Contains(description.Str(), placeholder) {
			s.findings.Add(ruleContentPlaceholder.At(description.Place, "the description is still the placeholder").WithHint("%s", hint))
		}
	}
	for _, tool := range s.Tools {
		described(tool.Document, ToolPlaceholder, "say what the tool does and when to use it, since the model chooses by that")
	}
	for _, skill := range s.Skills {
		described(skill.Frontmatter, SkillPlaceholder, "say what the skill achieves and when to use it, since the model chooses by that")
	}
	for _, workflow := range s.Workflows {
		described(workflow.Document, WorkflowPlaceholder, "say what the workflow does and when to use it")
	}
	for _, surface := range s.Surfaces {
		if surface.Import != "" {
			s.checkPlaceholderPage("app/" + path.Base(surface.Import) + ".tsx")
		} else if surface.Entry != "" {
			s.checkPlaceholderPage(surface.Entry)
		}
	}
}

func (s *subject) checkPlaceholderPage(file string) {
	source := s.readInside(s.Abs(file))
	if source == nil {
		return
	}
	for _, placeholder := range []string{WidgetPlaceholder, CardPlaceholder} {
		if at := strings.Index(source.Text, placeholder); at >= 0 {
			s.findings.Add(ruleContentPlaceholder.At(source.Span(at, at+len(placeholder)), "the text is still the placeholder").WithHint("replace it with what users should see"))
		}
	}
}

var ruleContentPlaceholder = diag.Define(diag.Rule{
	ID: "content/placeholder", Basis: diag.Advice, Check: diag.Warning,
	Summary:     "A part still has the placeholder that add wrote",
	Explanation: "The model chooses a tool or a skill by its description, and users see the text of a workflow, a widget or a card.",
	Failing:     example.File(example.GreetSkillPath, "---\nname: greet\ndescription: "+SkillPlaceholder+"\n---\nSay hello."),
	Passing:     example.GreetSkill("Say hello."),
})
