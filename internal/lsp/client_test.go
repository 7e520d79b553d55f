package lsp

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"neuralis/internal/capability"
	"neuralis/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

type (
	object   = map[string]any
	position struct {
		Line      int `json:"line"`
		Character int `json:"character"`
	}
	span struct {
		Start position `json:"start"`
		End   position `json:"end"`
	}
	shown struct {
		Range         span
		Severity      int
		Code, Message string
	}
	textEdit struct {
		Range   span
		NewText string
	}
	action struct {
		Title, Kind string
		Edit        struct {
			DocumentChanges []struct {
				Edits  []textEdit
				NewURI string
			}
		}
	}
)

// A standInEditor talks to a server in this process. It counts in UTF-16 units.
type standInEditor struct {
	t       testing.TB
	dir     string
	conn    jsonrpc2.Conn
	texts   map[string]string
	version int

	mutex sync.Mutex
	shown map[string][]shown
}

func startEditor(t testing.TB, dir string, encodings ...string) *standInEditor {
	return startEditorNamed(t, "stand-in", dir, encodings...)
}

func startEditorNamed(t testing.TB, name, dir string, encodings ...string) *standInEditor {
	ours, theirs := net.Pipe()
	e := &standInEditor{t: t, dir: dir, conn: jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(ours)), texts: map[string]string{}, shown: map[string][]shown{}}
	ended := make(chan error)
	go func() { ended <- Serve(context.Background(), theirs, theirs, Options{Scope: capability.Tenant}) }()
	e.conn.Go(context.Background(), e.receive)
	t.Cleanup(func() {
		_, err := e.conn.Call(context.Background(), "shutdown", nil, nil)
		testenv.Must(t, err)
		testenv.Must(t, e.conn.Notify(context.Background(), "exit", nil))
		testenv.Must(t, <-ended)
		for _, pipe := range []io.Closer{ours, theirs} {
			testenv.Must(t, pipe.Close())
		}
	})
	e.call("initialize", object{"clientInfo": object{"name": name}, "workspaceFolders": []object{{"uri": uri.File(dir), "name": "folder"}}, "capabilities": object{
		"general": object{"positionEncodings": append([]string{}, encodings...)},
		"workspace": object{
			"didChangeWatchedFiles": object{"dynamicRegistration": true},
			"workspaceEdit":         object{"documentChanges": true, "resourceOperations": []string{"rename"}},
		},
	}}, nil)
	e.notify("initialized", object{})
	return e
}

func (e *standInEditor) receive(_ context.Context, request *jsonrpc2.Request) (any, error) {
	var params struct {
		URI, Message string
		Diagnostics  []shown
	}
	err := json.Unmarshal(request.Params(), &params)
	if strings.Contains(params.Message, "a bug in neuralis") {
		e.t.Error(params.Message)
	}
	if params.URI != "" {
		e.mutex.Lock()
		defer e.mutex.Unlock()
		e.shown[e.name(params.URI)] = params.Diagnostics
	}
	return nil, err
}

func (e *standInEditor) name(address string) string {
	name, _ := filepath.Rel(e.dir, uri.MustParse(address).FsPath())
	return filepath.ToSlash(name)
}

func (e *standInEditor) file(name string) object {
	e.version++
	return object{"uri": uri.File(filepath.Join(e.dir, name)), "version": e.version}
}

func (e *standInEditor) call(method string, params, result any) {
	e.t.Helper()
	var raw jsonrpc2.RawMessage
	_, err := e.conn.Call(e.t.Context(), method, params, &raw)
	testenv.Must(e.t, err)
	if result != nil && len(raw) > 0 {
		testenv.Must(e.t, json.Unmarshal(raw, result))
	}
}

func (e *standInEditor) notify(method string, params any) {
	e.t.Helper()
	testenv.Must(e.t, e.conn.Notify(e.t.Context(), method, params))
}

// write opens a file if need be, and gives it an unsaved text.
func (e *standInEditor) write(name, text string) {
	file := e.file(name)
	if _, isOpen := e.texts[name]; isOpen {
		e.notify("textDocument/didChange", object{"textDocument": file, "contentChanges": []object{{"text": text}}})
	} else {
		file["text"], file["languageId"] = text, "text"
		e.notify("textDocument/didOpen", object{"textDocument": file})
	}
	e.texts[name] = text
}

func (e *standInEditor) close(name string) {
	delete(e.texts, name)
	e.notify("textDocument/didClose", object{"textDocument": e.file(name)})
}

func (e *standInEditor) actions(name string, only ...string) (actions []action) {
	e.call("textDocument/codeAction", object{
		"textDocument": e.file(name), "range": span{End: position{Line: 1 << 20}}, "context": object{"diagnostics": []object{}, "only": only},
	}, &actions)
	return actions
}

// diagnostics relies on a request being answered only after the findings on earlier edits are sent.
func (e *standInEditor) diagnostics(name string) []shown {
	e.actions(name, "none")
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.shown[name]
}

func (e *standInEditor) expect(name string, rules ...string) {
	e.t.Helper()
	var got []string
	for _, diagnostic := range e.diagnostics(name) {
		got = append(got, diagnostic.Code)
	}
	if !slices.Equal(got, rules) {
		e.t.Errorf("%s shows %+v, want %q", name, e.diagnostics(name), rules)
	}
}

func edited(text string, edits ...textEdit) string {
	offset := func(at position) int {
		lines := strings.SplitAfter(text, "\n")
		return len(strings.Join(lines[:at.Line], "")) + len(string(utf16.Decode(utf16.Encode([]rune(lines[at.Line]))[:at.Character])))
	}
	result := text
	for _, edit := range slices.Backward(edits) {
		result = result[:offset(edit.Range.Start)] + edit.NewText + result[offset(edit.Range.End):]
	}
	return result
}

const (
	manifest = `{"name": "notes", "version": "1.0.0", "neuralis": {"runtime": {"type": "wasm"}, "requires": {"providesFeatures": [{"id": "notes.read", "title": "Read notes"}]}}}`
	tool     = `{
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "Echo 🙂 é", "type": "object",
  "description": "Repeats the text. Use it to try the package.",
  "properties": {"text": {"type": "string", "description": "What to say."}},
  "required": ["text"],
  "additionalProperties": false,
  "x-neuralis": {
    "operation": "notes.echo",
    "transport": "embedded",
    "annotations": {"category": "read"},
    "requires": {"features": ["notes.read"]}
  }
}
`
	handler = "// Echoes.\nexport default function echo(input: { text: string }) {\n  return input.text;\n}\n"
)

func notes(t testing.TB) string {
	return testenv.Dir(t, map[string]string{"package.json": manifest, "tools/echo.json": tool, "src/tools/echo.ts": handler})
}
