package mcp

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxUnsent lets a call run while the answer before it is being sent.
const maxUnsent = 2

// An answerKind is one client's requests of one method. Clients without a session count as one.
type answerKind struct{ session, method string }

// withBoundedBacklog starts no request while too many answers of its kind are unsent, so that they
// do not pile up for a client that has stopped reading. Other kinds go on, so a slow tool holds up no list.
func (s *Server) withBoundedBacklog(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if !strings.HasSuffix(method, "/list") && !slices.Contains([]string{"tools/call", "resources/read", "prompts/get"}, method) {
			return next(ctx, method, request)
		}
		stored, _ := s.unsent.LoadOrStore(answerKind{request.GetSession().ID(), method}, make(chan struct{}, maxUnsent))
		unsent := stored.(chan struct{})
		select {
		case unsent <- struct{}{}:
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-s.lifetime.Done():
			return nil, s.lifetime.Err()
		}
		// The SDK ends a request's context once it has written the answer.
		context.AfterFunc(ctx, func() { <-unsent })
		return next(ctx, method, request)
	}
}

// stallPatience is how long an HTTP client may leave one write unread.
const stallPatience = 30 * time.Second

// An impatientWriter drops a client that has stalled, since others may be waiting behind its answer.
type impatientWriter struct{ http.ResponseWriter }

func (w impatientWriter) Write(data []byte) (int, error) {
	defer w.limitWait()()
	return w.ResponseWriter.Write(data)
}

// FlushError is what http.ResponseController calls.
func (w impatientWriter) FlushError() error {
	defer w.limitWait()()
	return http.NewResponseController(w.ResponseWriter).Flush()
}

func (w impatientWriter) limitWait() (lift func()) {
	control := http.NewResponseController(w.ResponseWriter)
	_ = control.SetWriteDeadline(time.Now().Add(stallPatience)) // if the connection has closed, the write says so
	return func() { _ = control.SetWriteDeadline(time.Time{}) }
}
