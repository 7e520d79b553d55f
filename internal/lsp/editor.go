package lsp

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/vfs"
)

// An editorState is what the editor has open at one moment. A change makes a new one.
type editorState struct {
	revision int
	folders  []string
	buffers  map[string]buffer // by real path
}

// A buffer is an open file.
type buffer struct {
	uri     uri.URI
	path    string
	version int32
	text    string
	// savedWithBOM says that the file on the disk starts with a BOM, which most editors leave out of the text.
	savedWithBOM bool
}

// content is the text as it would be saved.
func (b buffer) content() string {
	if b.savedWithBOM && !strings.HasPrefix(b.text, diag.BOM) {
		return diag.BOM + b.text
	}
	return b.text
}

func (e editorState) overlay() vfs.Overlay {
	overlay := vfs.Overlay{}
	for path, open := range e.buffers {
		overlay[path] = open.content()
	}
	return overlay
}

func (e editorState) buffer(path string) (buffer, bool) {
	open, found := e.buffers[vfs.RealPath(path)]
	return open, found
}

func (e *editorState) put(open buffer) {
	buffers := map[string]buffer{}
	maps.Copy(buffers, e.buffers)
	buffers[vfs.RealPath(open.path)] = open
	e.buffers = buffers
}

// changes are what has happened since the last check began.
type changes struct {
	paths      []string
	search     bool // packages may have come or gone
	everything bool // any file may have changed
}

// pathOf gives "" for what is not a file, such as an untitled buffer or a version from Git.
func pathOf(address uri.URI) string {
	if !address.IsFile() {
		return ""
	}
	return filepath.Clean(address.FsPath())
}

func folderPaths(folders []protocol.WorkspaceFolder) (paths []string) {
	for _, folder := range folders {
		if path := pathOf(folder.URI); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

func startsWithBOM(path string) bool {
	text, _ := vfs.Disk.ReadFile(path, document.MaxFileSize) // a new file has none
	return strings.HasPrefix(text, diag.BOM)
}

// changeFile applies a change to one file. With reread, the disk may have changed too.
func (s *server) changeFile(address uri.URI, reread bool, update func(editor *editorState, path string)) {
	path := pathOf(address)
	if path == "" {
		return
	}
	s.change(func(editor *editorState, changed *changes) {
		update(editor, path)
		if !slices.Contains(changed.paths, path) {
			changed.paths = append(changed.paths, path)
		}
		changed.search = changed.search || reread
		changed.everything = changed.everything || reread && !s.client.watches
	})
}

func (s *server) didOpen(params *protocol.DidOpenTextDocumentParams) error {
	opened := params.TextDocument
	s.changeFile(opened.URI, true, func(editor *editorState, path string) {
		editor.put(buffer{uri: opened.URI, path: path, version: opened.Version, text: opened.Text, savedWithBOM: startsWithBOM(path)})
	})
	return nil
}

func (s *server) didChange(params *protocol.DidChangeTextDocumentParams) error {
	if len(params.ContentChanges) == 0 {
		return nil
	}
	whole, ok := params.ContentChanges[len(params.ContentChanges)-1].(*protocol.TextDocumentContentChangeWholeDocument)
	if !ok {
		return errors.New("the editor sent a range, and the server asked for whole texts")
	}
	s.changeFile(params.TextDocument.URI, false, func(editor *editorState, path string) {
		if open, found := editor.buffer(path); found {
			open.version, open.text = params.TextDocument.Version, whole.Text
			editor.put(open)
		}
	})
	return nil
}

func (s *server) didSave(params *protocol.DidSaveTextDocumentParams) error {
	s.changeFile(params.TextDocument.URI, true, rereadBOM)
	return nil
}

func rereadBOM(editor *editorState, path string) {
	if open, found := editor.buffer(path); found {
		open.savedWithBOM = startsWithBOM(path)
		editor.put(open)
	}
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) error {
	s.changeFile(params.TextDocument.URI, true, func(editor *editorState, path string) {
		editor.buffers = maps.Clone(editor.buffers)
		maps.DeleteFunc(editor.buffers, func(_ string, open buffer) bool { return open.path == path })
	})
	return nil
}

func (s *server) didChangeFiles(params *protocol.DidChangeWatchedFilesParams) error {
	events := slices.DeleteFunc(params.Changes, func(event protocol.FileEvent) bool {
		return !event.URI.IsFile() || liesIn(pathOf(event.URI), ".git")
	})
	if len(events) == 0 {
		return nil
	}
	s.change(func(editor *editorState, changed *changes) {
		for _, event := range events {
			path := pathOf(event.URI)
			// A file that comes or goes can change what any import resolves to.
			changed.everything = changed.everything || event.Type != protocol.FileChangeTypeChanged
			if !changed.everything {
				changed.paths = append(changed.paths, path)
			}
			rereadBOM(editor, path)
		}
	})
	return nil
}

// liesIn reports whether a folder on the way to the path has the name.
func liesIn(path, folder string) bool {
	return strings.Contains(filepath.ToSlash(path)+"/", "/"+folder+"/")
}

func (s *server) didChangeFolders(params *protocol.DidChangeWorkspaceFoldersParams) error {
	removed := folderPaths(params.Event.Removed)
	s.change(func(editor *editorState, changed *changes) {
		kept := slices.DeleteFunc(slices.Clone(editor.folders), func(folder string) bool { return slices.Contains(removed, folder) })
		editor.folders, changed.search = slices.Concat(kept, folderPaths(params.Event.Added)), true
	})
	return nil
}
