package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"neuralis/internal/diag"
)

func markdown(text string) *protocol.MarkupContent {
	return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: diag.PrintableLines(text)}
}

func (s *server) hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	here, err := s.site(ctx, params.TextDocumentPositionParams)
	if here == nil {
		return nil, err
	}
	var sections []string
	if about := here.about(ctx); about != "" {
		sections = append(sections, about)
	}
	for _, finding := range here.findings() {
		// A finding with no width shows at its line.
		place, rule := finding.Place, finding.Rule
		if place.Start <= here.at && here.at < place.End || place.Start == place.End && here.position(place.Start).Line == params.Position.Line {
			if section := "**" + rule.ID + "**: " + plain(rule.Summary) + ".\n\n" + rule.MarkdownBody(); !slices.Contains(sections, section) {
				sections = append(sections, section)
			}
		}
	}
	if sections == nil {
		return nil, nil
	}
	return &protocol.Hover{Contents: markdown(strings.Join(sections, "\n\n---\n\n"))}, nil
}

// about words the key or the value at the cursor, or gives "".
func (s *site) about(ctx context.Context) string {
	if s.cursor == nil || s.cursor.word.Text() == "" {
		return ""
	}
	if known := s.named(ctx); known != nil {
		return strings.TrimSpace("**" + plain(known.text) + "**: " + plain(known.noun) + "\n\n" + plain(known.about))
	}
	trail := s.cursor.trail
	if s.cursor.parent().Items() != nil && s.guideTo(trail).about() == "" {
		trail = trail[:len(trail)-1]
	}
	g := s.guideTo(trail)
	heading := "**" + plain(trail[len(trail)-1].Key) + "**"
	if types := g.types(); types != nil {
		heading += ": " + plain(strings.Join(types, " or "))
	} else if g.about() == "" {
		return ""
	}
	if trail[len(trail)-1].Key == "" {
		return g.about()
	}
	return strings.TrimSpace(heading + "\n\n" + g.about())
}
