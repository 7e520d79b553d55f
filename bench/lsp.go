package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"
)

const manyEdits = 5000

func (b *bench) lsp() {
	notes := b.smallPackage()
	for _, row := range []struct{ what, dir string }{
		{"small package", notes},
		{"large package", b.largePackage()},
		{"1,000 tools", b.withTools(1000)},
	} {
		check := b.warm(quickRuns, b.process(row.dir, b.neuralis, "check"))[0]
		b.within("`lsp`, an edit's findings, "+row.what, b.edit(row.dir, quickRuns), "`check`", check)
	}
	few, many := b.edit(notes, manyEdits/growthFactor).memory, b.edit(notes, manyEdits).memory
	ratio := float64(many) / float64(max(few, 1))
	b.comparisons = append(b.comparisons, comparison{
		fmt.Sprintf("`lsp`, peak memory over %d edits", manyEdits), fmt.Sprintf("%d MB", many/1e6),
		fmt.Sprintf("over %d edits", manyEdits/growthFactor), fmt.Sprintf("%d MB", few/1e6),
		times(ratio) + " of it",
	})
}

// edit changes a tool's schema in a new server. It gives the median time to an edit's findings, and the server's peak memory.
func (b *bench) edit(dir string, edits int) cost {
	schemas, err := filepath.Glob(filepath.Join(dir, "tools", "*.json"))
	if b.check(err); b.err != nil {
		return cost{}
	}
	text := b.read(schemas[0])
	server := b.startServer(dir)
	if b.err != nil {
		return cost{}
	}
	file := uri.File(schemas[0])
	server.notify("textDocument/didOpen", object{"textDocument": object{"uri": file, "languageId": "json", "version": 1, "text": text}})
	server.awaitFindings(1)
	var waits []time.Duration
	for version := 2; len(waits) < edits; version++ {
		// Each text is new, and has a finding.
		changed := strings.Replace(text, `"embedded"`, fmt.Sprintf(`"embedded%d"`, version), 1)
		start := time.Now()
		server.notify("textDocument/didChange", object{"textDocument": object{"uri": file, "version": version}, "contentChanges": []object{{"text": changed}}})
		if server.awaitFindings(version) == 0 {
			b.check(fmt.Errorf("an edit of %s gave no finding", schemas[0]))
		}
		waits = append(waits, time.Since(start))
	}
	b.check(server.conn.Close())
	b.check(server.command.Wait())
	return cost{median(waits), peakMemory(server.command.ProcessState)}
}

type object = map[string]any

// A languageServer is a running `neuralis lsp`.
type languageServer struct {
	bench    *bench
	command  *exec.Cmd
	conn     jsonrpc2.Conn
	findings chan published
}

type published struct {
	Version     int
	Diagnostics []json.RawMessage
}

func (b *bench) startServer(dir string) *languageServer {
	s := &languageServer{bench: b, command: exec.Command(b.neuralis, "lsp"), findings: make(chan published, 1)}
	in, err := s.command.StdinPipe()
	b.check(err)
	out, err := s.command.StdoutPipe()
	b.check(err)
	if b.check(s.command.Start()); b.err != nil {
		return nil
	}
	s.conn = jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(struct {
		io.Reader
		io.WriteCloser
	}{out, in}))
	s.conn.Go(context.Background(), s.receive)
	_, err = s.conn.Call(context.Background(), "initialize", object{"rootUri": uri.File(dir), "capabilities": object{}}, nil)
	b.check(err)
	s.notify("initialized", object{})
	return s
}

func (s *languageServer) receive(_ context.Context, request *jsonrpc2.Request) (any, error) {
	var params published
	err := json.Unmarshal(request.Params(), &params)
	if params.Version > 0 { // only the open file has one
		s.findings <- params
	}
	return nil, err
}

func (s *languageServer) notify(method string, params object) {
	s.bench.check(s.conn.Notify(context.Background(), method, params))
}

// awaitFindings returns how many findings a version of the open file has.
func (s *languageServer) awaitFindings(version int) int {
	for {
		select {
		case params := <-s.findings:
			if params.Version == version {
				return len(params.Diagnostics)
			}
		case <-s.conn.Done():
			return 0
		}
	}
}
