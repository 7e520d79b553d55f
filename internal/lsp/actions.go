package lsp

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/lint"
	"neuralis/internal/vfs"
)

const fixAllKind = protocol.CodeActionKindSourceFixAll + ".neuralis"

// An openFile is a buffer as a request saw it.
type openFile struct {
	buffer
	*ruler
	verdict *verdict
	client  client
}

// openFile waits for the findings on a buffer. It gives nil if the buffer is not open.
func (s *server) openFile(ctx context.Context, address uri.URI) (*openFile, error) {
	asked, result, err := s.await(ctx)
	open, found := asked.buffer(pathOf(address))
	if err != nil || !found {
		return nil, err
	}
	return &openFile{open, newRuler(diag.NewSource(open.path, open.content()), s.client.encoding, open), result, s.client}, nil
}

// findings gives those that were made on this very text, or on the file as a whole.
func (f *openFile) findings() (found diag.List) {
	realPath := vfs.RealPath(f.path)
	isThisFile := map[*diag.Source]bool{nil: false}
	for _, finding := range f.verdict.findings {
		source := finding.Place.Source
		if _, known := isThisFile[source]; !known {
			isThisFile[source] = (source.Text == "" || source.Text == f.source.Text) && vfs.RealPath(source.Path) == realPath
		}
		if isThisFile[source] {
			found.Add(finding)
		}
	}
	return found
}

func (s *server) codeActions(ctx context.Context, params *protocol.CodeActionParams) ([]*protocol.CodeAction, error) {
	file, err := s.openFile(ctx, params.TextDocument.URI)
	if file == nil {
		return nil, err
	}
	wants := func(kind protocol.CodeActionKind) bool {
		return len(params.Context.Only) == 0 || slices.ContainsFunc(params.Context.Only, func(only protocol.CodeActionKind) bool {
			return strings.HasPrefix(string(kind)+".", string(only)+".")
		})
	}
	var actions []*protocol.CodeAction
	if wants(protocol.CodeActionKindQuickFix) {
		for _, finding := range file.findings() {
			// By line: some editors ask about the cursor alone.
			if at := file.span(finding.Place.Start, finding.Place.End); at.Start.Line <= params.Range.End.Line && params.Range.Start.Line <= at.End.Line {
				actions = append(actions, file.quickFixes(finding, at)...)
			}
		}
	}
	// Editors ask at each move of the cursor, and fix-all costs checks.
	if wants(fixAllKind) && (len(params.Context.Only) > 0 || len(actions) > 0 || params.Context.TriggerKind != protocol.CodeActionTriggerKindAutomatic) {
		if edit := file.edit(file.fixAll(ctx)); edit != nil {
			actions = append(actions, &protocol.CodeAction{Title: "Fix all that has one right answer in this file", Kind: new(fixAllKind), Edit: edit})
		}
	}
	return actions, nil
}

func (f *openFile) quickFixes(finding diag.Finding, at protocol.Range) (actions []*protocol.CodeAction) {
	add := func(title string, edit *protocol.WorkspaceEdit, preferred bool) {
		if edit != nil {
			actions = append(actions, &protocol.CodeAction{
				Title: title, Kind: new(protocol.CodeActionKindQuickFix), Edit: edit, IsPreferred: &preferred,
				Diagnostics: []protocol.Diagnostic{diagnostic(finding, at)},
			})
		}
	}
	if len(finding.Fix) > 0 {
		add("Fix "+finding.Rule.ID+": "+diag.Printable(finding.Hint), f.edit(finding.Fix), true)
		return actions
	}
	for _, suggestion := range finding.Suggestions {
		if suggestion.RenameTo != "" {
			add(suggestion.Title, f.rename(suggestion.RenameTo), false)
		} else {
			add(suggestion.Title, f.edit(suggestion.Edits), false)
		}
	}
	return actions
}

// fixAll does to this file what `check --fix` would: one fix can uncover another, so it checks again until none is left.
func (f *openFile) fixAll(ctx context.Context) []diag.Edit {
	fixed, checks, editor := *f, f.verdict.checker, f.verdict.editor
	for range lint.MaxFixPasses {
		var edits []diag.Edit
		for _, finding := range fixed.findings() {
			edits = append(edits, finding.Fix...)
		}
		text := document.Apply(fixed.source.Text, edits...)
		if text == fixed.source.Text {
			break
		}
		editor.put(buffer{path: f.path, text: text})
		fixed.ruler = &ruler{source: diag.NewSource(f.path, text)}
		fixed.verdict = checks.check(ctx, editor, changes{paths: []string{f.path}})
	}
	var edits []diag.Edit
	for _, edit := range udiff.Lines(f.source.Text, fixed.source.Text) {
		edits = append(edits, diag.Edit{Start: edit.Start, End: edit.End, Text: edit.New})
	}
	return edits
}

// edit gives nil for edits that change nothing in the editor, such as removing a BOM that it hides.
func (f *openFile) edit(edits []diag.Edit) *protocol.WorkspaceEdit {
	var plain []protocol.TextEdit
	var elements []protocol.TextDocumentEditElement
	for _, edit := range edits {
		before, after := f.source.Text[edit.Start:edit.End], edit.Text
		if edit.Start == 0 && !f.showsBOM {
			before, after = strings.TrimPrefix(before, diag.BOM), strings.TrimPrefix(after, diag.BOM)
		}
		if before != after {
			change := protocol.TextEdit{Range: f.span(edit.Start, edit.End), NewText: after}
			plain, elements = append(plain, change), append(elements, &change)
		}
	}
	if plain == nil {
		return nil
	}
	if !f.client.versionedEdits {
		return &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{f.uri: plain}}
	}
	target := protocol.OptionalVersionedTextDocumentIdentifier{TextDocumentIdentifier: protocol.TextDocumentIdentifier{URI: f.uri}, Version: &f.version}
	return &protocol.WorkspaceEdit{DocumentChanges: []protocol.DocumentChange{&protocol.TextDocumentEdit{TextDocument: target, Edits: elements}}}
}

// rename gives nil if the name is taken.
func (f *openFile) rename(name string) *protocol.WorkspaceEdit {
	target := filepath.Join(filepath.Dir(f.path), name)
	if !f.client.renamesFiles || vfs.Present(target) {
		return nil
	}
	return &protocol.WorkspaceEdit{DocumentChanges: []protocol.DocumentChange{&protocol.RenameFile{Kind: "rename", OldURI: f.uri, NewURI: uri.File(target)}}}
}
