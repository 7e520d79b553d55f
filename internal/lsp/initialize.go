package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// A client is what the editor says that it can do.
type client struct {
	encoding                              protocol.PositionEncodingKind
	watches, versionedEdits, renamesFiles bool
}

func readClient(can protocol.ClientCapabilities) client {
	c := client{encoding: protocol.PositionEncodingKindUTF16}
	if can.General != nil {
		known := []protocol.PositionEncodingKind{protocol.PositionEncodingKindUTF8, protocol.PositionEncodingKindUTF16, protocol.PositionEncodingKindUTF32}
		for _, encoding := range can.General.PositionEncodings {
			if slices.Contains(known, encoding) {
				c.encoding = encoding
				break
			}
		}
	}
	workspace := orZero(can.Workspace)
	edits := orZero(workspace.WorkspaceEdit)
	c.watches = orZero(orZero(workspace.DidChangeWatchedFiles).DynamicRegistration)
	c.versionedEdits = orZero(edits.DocumentChanges)
	c.renamesFiles = slices.Contains(edits.ResourceOperations, protocol.ResourceOperationKindRename)
	return c
}

func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

func (s *server) initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.client, s.started = readClient(params.Capabilities), true
	if params.ClientInfo.Name == "helix" { // it offers to watch, and reports only what it writes itself
		s.client.watches = false
	}
	folders, _ := params.WorkspaceFolders.Get()
	if root := params.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // some editors send nothing else
		folders = []protocol.WorkspaceFolder{{URI: *root}}
	}
	s.editor.folders = folderPaths(folders)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "neuralis", Version: protocol.NewOptional(s.options.Version)},
		Capabilities: protocol.ServerCapabilities{
			PositionEncoding:   s.client.encoding,
			TextDocumentSync:   &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: protocol.Boolean(true)},
			CodeActionProvider: &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, fixAllKind}},
			CompletionProvider: &protocol.CompletionOptions{TriggerCharacters: []string{`"`, `'`}},
			HoverProvider:      protocol.Boolean(true),
			DefinitionProvider: protocol.Boolean(true),
			Workspace: &protocol.WorkspaceOptions{
				WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: protocol.Boolean(true)},
			},
		},
	}, nil
}

// watchFiles starts the first check, and asks the editor to report changes on the disk.
func (s *server) watchFiles(ctx context.Context) error {
	s.change(func(_ *editorState, changed *changes) { changed.everything = true })
	if !s.client.watches {
		return nil
	}
	params, err := protocol.Marshal(&protocol.RegistrationParams{Registrations: []protocol.Registration{{
		ID: "files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles, RegisterOptions: protocol.LSPAny(`{"watchers": [{"globPattern": "**/*"}]}`),
	}}})
	if err != nil {
		return err
	}
	jsonrpc2.Async(ctx)
	_, err = s.conn.Call(ctx, protocol.MethodClientRegisterCapability, jsonrpc2.RawMessage(params), nil)
	return err
}
