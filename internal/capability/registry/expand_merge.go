package registry

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/capability"
	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// merge folds all but the prompt and the refs into the stage's config.
func (u *use) merge() {
	u.mergeTools()
	u.mergeToolLogic()
	u.mergeItems(u.manifest.Triggers(), "logic")
	u.mergeItems(u.manifest.Get("action_capture").Items(), "multimodality", "action_capture")
	u.mergeVariables()
}

// container gives the array or object at a path in the stage's config, and makes it if need be.
// Where the draft has something else, that is reported, and the container is one that goes nowhere.
func (u *use) container(kind document.Kind, path ...string) *document.Value {
	value := u.stage.config
	for i, key := range path {
		wanted := document.Object
		if i == len(path)-1 {
			wanted = kind
		}
		if value = u.stage.index.Ensure(value, key, wanted); !u.must.Expect(value, wanted, diag.Quote(key)) {
			return &document.Value{Kind: kind}
		}
	}
	return value
}

// claim reports whether the capability may make an entry, which it may unless the stage has it already.
func (u *use) claim(entry string, taken bool) bool {
	if !taken {
		u.stage.owners[entry] = u.slug
		return true
	}
	u.findings.Add(capability.RuleCapabilityCollision.At(u.ref.Place, "collision in the stage %s: %s is set by both %s and %s", u.stage.name, entry, cmp.Or(u.stage.owners[entry], "the draft"), u.slug).
		WithHint("remove or rename it in one of them"))
	return false
}

// addNamed appends an item to one of the stage's lists. If that has one of the name already, it returns that one instead.
func (s *stage) addNamed(list *document.Value, name string, item func() *document.Value) (earlier *document.Value) {
	if s.named[list] == nil {
		s.named[list] = map[string]*document.Value{}
		for _, held := range slices.Backward(list.Children) {
			s.named[list][held.Get("name").Str()] = held
		}
	}
	if earlier = s.named[list][name]; earlier == nil {
		s.named[list][name] = item()
		list.Children = append(list.Children, s.named[list][name])
	}
	return earlier
}

func (u *use) mergeTools() {
	for _, tool := range u.manifest.Tools() {
		if !tool.IsInline() {
			continue
		}
		earlier := u.stage.addNamed(u.container(document.Array, "inline_tools"), tool.Name(), func() *document.Value {
			filled := u.config.Tool(tool)
			document.DeleteMember(filled.Value, "capture") // it is part of the tool's logic
			return filled.Value
		})
		u.claim("the tool "+diag.Quote(tool.Name()), earlier != nil)
	}
}

func (u *use) mergeToolLogic() {
	for _, field := range u.manifest.ToolLogic() {
		logic := u.container(document.Object, "tool_logic", field.Tool)
		if u.claim(fmt.Sprintf("%s of the tool %s", diag.Quote(field.Key), diag.Quote(field.Tool)), document.Present(logic.Get(field.Key))) {
			document.SetMember(logic, field.Key, field.Value)
		}
	}
}

// mergeItems appends to a list those of the items that it does not hold yet.
func (u *use) mergeItems(items []*document.Value, path ...string) {
	if len(items) == 0 {
		return
	}
	list := u.container(document.Array, path...)
	held := map[string]bool{}
	for _, item := range list.Children {
		held[document.Digest(item)] = true
	}
	for _, item := range items {
		if !held[document.Digest(item)] {
			list.Children = append(list.Children, document.Clone(item))
		}
	}
}

// mergeVariables lets two capabilities share a variable, unless they disagree on its type.
func (u *use) mergeVariables() {
	for _, variable := range u.manifest.Get("variables").Items() {
		name, registered := variable.Get("name").Str(), u.container(document.Array, "variables")
		entry := "the type of the variable " + diag.Quote(name)
		if earlier := u.stage.addNamed(registered, name, func() *document.Value { return document.Clone(variable) }); earlier == nil {
			u.claim(entry, false)
		} else if ours, theirs := variable.Get("type").Str(), earlier.Get("type").Str(); ours != theirs && ours != "" && theirs != "" {
			u.claim(entry, true)
		}
	}
}

// mergePrompts puts each fragment where the stage's author placed its token, or else at the end.
// Only the author's own text is searched, so one capability cannot move another's fragment.
func (e *expander) mergePrompts(s *stage, uses []*use) {
	authored := document.First(s.Value, "prompt")
	if len(uses) == 0 || authored != nil && !e.must.Expect(authored, document.String, `a stage's "prompt"`) {
		return
	}
	fragments := make([]string, len(uses))
	for i, u := range uses {
		fragments[i] = u.config.Text(strings.TrimRight(strings.TrimLeft(u.manifest.Fragment().Str(), "\r\n"), " \t\r\n"))
	}
	placed := make([]bool, len(uses))
	prompt := capability.Fill(authored.Str(), capability.Tokens(authored.Str()), func(token capability.Placeholder) (string, bool) {
		i := slices.IndexFunc(uses, func(u *use) bool { return u.manifest.Token() == token.Name })
		if i < 0 {
			return "", false
		}
		placed[i] = true
		return fragments[i], true
	})
	for i, fragment := range fragments {
		if !placed[i] && fragment != "" {
			prompt = withParagraph(prompt, fragment)
		}
	}
	if prompt != authored.Str() {
		document.SetMember(s.Value, "prompt", document.NewString(prompt))
	}
}

// withParagraph appends a paragraph, and the line ends that the text lacks for a blank line before it.
func withParagraph(text, paragraph string) string {
	for text != "" && !strings.HasSuffix(text, "\n\n") {
		text += "\n"
	}
	return text + paragraph
}
