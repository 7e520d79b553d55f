package lsp

import (
	"context"
	"path"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"neuralis/internal/build/bundle"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/sandbox/scenario"
)

func (s *server) findDefinition(ctx context.Context, params *protocol.DefinitionParams) ([]protocol.Location, error) {
	here, err := s.site(ctx, params.TextDocumentPositionParams)
	if here == nil {
		return nil, err
	}
	var locations []protocol.Location
	places := s.locator(here.verdict.editor)
	for _, place := range here.definitions(ctx) {
		if place.Source != nil {
			locations = append(locations, places.locate(place))
		}
	}
	return locations, nil
}

func (s *site) definitions(ctx context.Context) []diag.Place {
	if known := s.named(ctx); known != nil {
		return known.places
	}
	switch before, after := lineAround(s.source, s.at); {
	case s.kind == toolFile && !s.onReference(ctx):
		return slices.Concat(s.handlerOf(s.stem()), s.testsOf(s.stem()))
	// Anywhere else in a handler, the answer is for TypeScript's own server.
	case s.kind == toolHandlerFile && strings.HasPrefix(before+after, defaultExport) && !strings.ContainsAny(before, "(<"):
		return slices.Concat(s.schemaOf(s.stem()), s.testsOf(s.stem()))
	default:
		return nil
	}
}

const defaultExport = "export default"

// onReference reports whether the cursor is on a value that has a definition of its own, such as a $ref.
func (s *site) onReference(ctx context.Context) bool {
	if s.cursor == nil {
		return false
	}
	_, isReference := s.names(ctx)
	return isReference || s.cursor.node().Key == "$ref"
}

func (s *site) schemaOf(name string) []diag.Place {
	tool := s.pkg.Tool(name)
	switch {
	case tool == nil:
		return nil
	case tool.Document == nil:
		return []diag.Place{diag.InFile(s.pkg.Abs(tool.Path))}
	default:
		return []diag.Place{tool.Document.Opening()}
	}
}

func (s *site) handlerOf(name string) []diag.Place {
	source := document.Read(s.pkg.Files, s.pkg.Abs(path.Join(routes.ToolFolder, name+".ts")), &diag.List{})
	if source == nil {
		return nil
	}
	start := strings.Index(source.Text, "\n"+defaultExport) + 1 // the top of the file if there is no such line
	return []diag.Place{source.Span(start, start)}
}

func (s *site) testsOf(name string) (places []diag.Place) {
	file := document.ReadJSON(s.pkg.Files, s.pkg.Abs(scenario.FileName), &diag.List{})
	for _, test := range file.Get("tests").Items() {
		calls := append([]*document.Value{test}, test.Get("steps").Items()...)
		if i := slices.IndexFunc(calls, func(call *document.Value) bool { return call.Get("tool").Str() == name }); i >= 0 {
			places = append(places, calls[i].Get("tool").Place)
		}
	}
	for _, code := range bundle.TestFiles(s.pkg.Files, s.pkg.Dir) {
		if source := document.Read(s.pkg.Files, s.pkg.Abs(code), &diag.List{}); source != nil {
			places = append(places, slices.DeleteFunc(toolCalls(source), func(call diag.Place) bool { return call.Text() != name })...)
		}
	}
	return places
}
