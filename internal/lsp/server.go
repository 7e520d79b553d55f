// Package lsp is the language server: the findings of `check` and `capability validate` on what an editor holds.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"neuralis/internal/capability"
	"neuralis/internal/lint"
)

// Options are the choices of one server.
type Options struct {
	Check   lint.Options
	Scope   capability.Scope
	Version string
}

// ErrNoShutdown is Serve's error when the editor says `exit` without `shutdown`. The protocol asks for status 1 then.
var ErrNoShutdown = errors.New("the editor sent exit before shutdown")

type server struct {
	options Options
	conn    jsonrpc2.Conn
	exited  chan error
	wake    chan struct{} // tells the checking goroutine that there is an edit

	// These are set by `initialize` and `shutdown`, on the goroutine that reads.
	client            client
	started, shutDown bool

	mutex     sync.Mutex
	editor    editorState
	pending   changes
	stopCheck context.CancelFunc
	latest    *verdict
	finished  chan struct{} // closed and replaced when latest changes
}

// Serve speaks the protocol until the editor says `exit` or closes the input.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	ctx, stop := context.WithCancel(ctx)
	s := &server{
		options: options, exited: make(chan error, 1), wake: make(chan struct{}, 1),
		stopCheck: func() {}, latest: &verdict{}, finished: make(chan struct{}),
	}
	s.conn = jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(streams{io.NopCloser(in), out}))
	s.conn.Go(ctx, s.handler())
	var checking sync.WaitGroup
	checking.Go(func() { s.checkEdits(ctx) })
	defer checking.Wait()
	defer stop()
	select {
	case err := <-s.exited:
		return err
	case <-ctx.Done():
		return ctx.Err()
	case <-s.conn.Done():
	}
	if len(s.exited) > 0 {
		return <-s.exited
	}
	if err := s.conn.Err(); err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("cannot talk to the editor: %w; this command is for an editor to start", err)
	}
	return nil
}

type streams struct {
	io.ReadCloser
	io.Writer
}

// handler runs on the goroutine that reads, so edits are applied in order. The library's own server would reorder them.
func (s *server) handler() jsonrpc2.Handler {
	cancellable := protocol.CancelHandler(s.respond)
	return func(ctx context.Context, request *jsonrpc2.Request) (result any, err error) {
		// The library reuses a request's context, so nothing may go on waiting for its end.
		ctx = context.WithoutCancel(ctx)
		err = recovering(func() (err error) {
			result, err = cancellable(ctx, request)
			return err
		})
		if err != nil && !request.IsCall() { // returning it would end the connection
			s.log(ctx, fmt.Errorf("%s: %w", request.Method(), err))
			return nil, nil
		}
		return result, err
	}
}

func (s *server) respond(ctx context.Context, request *jsonrpc2.Request) (any, error) {
	result, err := s.dispatch(ctx, request)
	switch {
	case ctx.Err() != nil:
		return nil, protocol.ErrRequestCancelled
	case err != nil:
		return nil, err
	}
	encoded, err := protocol.Marshal(result)
	return jsonrpc2.RawMessage(encoded), err
}

func (s *server) dispatch(ctx context.Context, request *jsonrpc2.Request) (any, error) {
	switch method := request.Method(); {
	case method == protocol.MethodExit:
		s.exit()
		return nil, nil
	case method == protocol.MethodInitialize && !s.started:
		return answer(ctx, request, s.initialize)
	case !s.started:
		return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.ErrorCodesServerNotInitialized), "send initialize first")
	case s.shutDown, method == protocol.MethodInitialize:
		return nil, jsonrpc2.ErrInvalidRequest
	}
	switch request.Method() {
	case protocol.MethodInitialized:
		return nil, s.watchFiles(ctx)
	case protocol.MethodShutdown:
		s.shutDown = true
		return nil, nil
	case protocol.MethodTextDocumentDidOpen:
		return nil, apply(request, s.didOpen)
	case protocol.MethodTextDocumentDidChange:
		return nil, apply(request, s.didChange)
	case protocol.MethodTextDocumentDidSave:
		return nil, apply(request, s.didSave)
	case protocol.MethodTextDocumentDidClose:
		return nil, apply(request, s.didClose)
	case protocol.MethodWorkspaceDidChangeWatchedFiles:
		return nil, apply(request, s.didChangeFiles)
	case protocol.MethodWorkspaceDidChangeWorkspaceFolders:
		return nil, apply(request, s.didChangeFolders)
	case protocol.MethodTextDocumentCodeAction:
		return answer(ctx, request, s.codeActions)
	case protocol.MethodTextDocumentCompletion:
		return answer(ctx, request, s.complete)
	case protocol.MethodTextDocumentHover:
		return answer(ctx, request, s.hover)
	case protocol.MethodTextDocumentDefinition:
		return answer(ctx, request, s.findDefinition)
	default:
		return jsonrpc2.MethodNotFoundHandler(ctx, request)
	}
}

func answer[Params, Result any](ctx context.Context, request *jsonrpc2.Request, method func(context.Context, *Params) (Result, error)) (any, error) {
	var params Params
	if err := protocol.Unmarshal(request.Params(), &params); err != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	}
	return method(ctx, &params)
}

func apply[Params any](request *jsonrpc2.Request, method func(*Params) error) error {
	var params Params
	if err := protocol.Unmarshal(request.Params(), &params); err != nil {
		return err
	}
	return method(&params)
}

// recovering keeps a bug of ours from ending the server.
func recovering(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a bug in neuralis: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}

func (s *server) exit() {
	err := ErrNoShutdown
	if s.shutDown {
		err = nil
	}
	select {
	case s.exited <- err:
	default:
	}
}

func (s *server) notify(ctx context.Context, method string, params any) error {
	encoded, err := protocol.Marshal(params)
	if err != nil {
		return err
	}
	return s.conn.Notify(ctx, method, jsonrpc2.RawMessage(encoded))
}

func (s *server) log(ctx context.Context, err error) {
	// If this fails the connection has ended, and Serve says why.
	_ = s.notify(ctx, protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: protocol.MessageTypeWarning, Message: err.Error()})
}
