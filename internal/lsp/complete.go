package lsp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// A choice is one thing to offer.
type choice struct {
	text, detail string
	about        string // markdown
	literal      bool   // a number or a boolean
}

func (s *server) complete(ctx context.Context, params *protocol.CompletionParams) ([]protocol.CompletionItem, error) {
	here, err := s.site(ctx, params.TextDocumentPositionParams)
	if here == nil || here.cursor == nil {
		return nil, err
	}
	taken := here.taken()
	var items []protocol.CompletionItem
	for _, offered := range here.choices(ctx) {
		edit, fits := here.insertion(offered)
		if !fits || taken[offered.text] || offered.text == "" {
			continue
		}
		taken[offered.text] = true
		item := protocol.CompletionItem{
			Label: diag.Printable(offered.text), Kind: protocol.CompletionItemKindValue, SortText: protocol.NewOptional(fmt.Sprintf("%05d", len(items))),
			TextEdit: &protocol.TextEdit{Range: here.span(edit.Start, edit.End), NewText: edit.Text},
		}
		if here.cursor.onKey {
			item.Kind = protocol.CompletionItemKindProperty
		}
		if offered.detail != "" {
			item.Detail.Set(diag.Printable(offered.detail))
		}
		if offered.about != "" {
			item.Documentation = markdown(offered.about)
		}
		items = append(items, item)
	}
	return items, nil
}

func (s *site) choices(ctx context.Context) (choices []choice) {
	names, isReference := s.names(ctx)
	for _, known := range names {
		choices = append(choices, choice{text: known.text, detail: known.noun, about: plain(known.about)})
	}
	switch trail := s.cursor.trail; {
	case isReference:
	case s.cursor.onKey:
		object := s.guideTo(trail[:len(trail)-1])
		for _, key := range object.keys() {
			member := object.child(s.cursor.parent(), &document.Value{Key: key})
			choices = append(choices, choice{text: key, detail: strings.Join(member.types(), " or "), about: member.about()})
		}
	default:
		values, _ := s.guideTo(trail).values()
		for _, value := range values {
			choices = append(choices, choice{text: value.Text, literal: !value.Is(document.String)})
		}
	}
	return choices
}

// taken gives the keys or items that stand beside the cursor already.
func (s *site) taken() map[string]bool {
	others := s.cursor.parent().Strings()
	if s.cursor.onKey {
		others = s.cursor.parent().Keys()
	}
	taken := map[string]bool{}
	if i := slices.Index(others, s.cursor.name()); i >= 0 {
		others = slices.Delete(others, i, i+1)
	}
	for _, other := range others {
		taken[other] = true
	}
	return taken
}

// insertion leaves an opening quote out of the edit, because editors match what is typed in its range against the label.
func (s *site) insertion(offered choice) (edit diag.Edit, fits bool) {
	word := s.cursor.word
	edit = diag.Edit{Start: word.Start, End: word.End, Text: offered.text}
	switch inString := strings.HasPrefix(word.Text(), `"`) && s.at > word.Start; {
	case !s.isJSON():
		// An id that needs quoting there would be read as something else.
		if wordAt(diag.NewSource("", offered.text), 0).Text() != offered.text {
			return edit, false
		}
		if s.cursor.unbracketed {
			edit.Text = "[" + edit.Text + "]"
		}
	case offered.literal:
		return edit, !inString
	case inString:
		if !isClosedString(word.Text()) {
			edit.End = max(s.at, wordAt(s.source, s.at).End)
		}
		edit.Start, edit.Text = word.Start+1, document.QuoteJSON(offered.text)[1:]
	default:
		edit.Text = document.QuoteJSON(offered.text)
	}
	if s.cursor.onKey && !strings.HasPrefix(strings.TrimLeft(s.source.Text[edit.End:], " \t"), ":") {
		edit.Text += ": "
	}
	return edit, true
}
