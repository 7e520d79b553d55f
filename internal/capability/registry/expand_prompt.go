package registry

import (
	"slices"
	"strings"

	"neuralis/internal/capability"
	"neuralis/internal/document"
)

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
	switch {
	case text == "" || strings.HasSuffix(text, "\n\n"):
		return text + paragraph
	case strings.HasSuffix(text, "\n"):
		return text + "\n" + paragraph
	default:
		return text + "\n\n" + paragraph
	}
}
