package mcp

import (
	"context"
	"net/http"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"neuralis/internal/sandbox"
)

// firstSessionlessVersion is the protocol's first version without sessions. Versions are dates.
const firstSessionlessVersion = "2026-07-28"

// maxMessage leaves room for arguments that the sandbox's own limit should be the one to refuse.
const maxMessage = 2 * sandbox.MaxPayload

// CallerOf reads who calls from a request's headers. What they leave out comes from the settings.
func CallerOf(header http.Header) sandbox.Session {
	caller := sandbox.Session{UserID: header.Get("X-Neuralis-User"), ProjectID: header.Get("X-Neuralis-Project"), AgentID: header.Get("X-Neuralis-Agent")}
	if lists := header.Values("X-Neuralis-Features"); len(lists) > 0 {
		// Not nil, so that an empty list grants nothing.
		caller.Features = append([]string{}, strings.Fields(strings.ReplaceAll(strings.Join(lists, ","), ",", " "))...)
	}
	return caller
}

// Handler speaks streamable HTTP. Keeping other sites out is the caller's job.
func (s *Server) Handler() http.Handler {
	view := func(r *http.Request) *sdk.Server { return s.viewFor(CallerOf(r.Header).Features) }
	// Older clients get notices only within a session, and the SDK serves newer ones only without.
	withSessions := sdk.NewStreamableHTTPHandler(view, &sdk.StreamableHTTPOptions{MaxRequestBodyBytes: maxMessage})
	sessionless := sdk.NewStreamableHTTPHandler(view, &sdk.StreamableHTTPOptions{MaxRequestBodyBytes: maxMessage, Stateless: true, PropagateRequestCancellation: true})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		defer context.AfterFunc(s.lifetime, cancel)()
		if r.Header.Get("Mcp-Protocol-Version") >= firstSessionlessVersion {
			sessionless.ServeHTTP(impatientWriter{w}, r.WithContext(ctx))
		} else {
			withSessions.ServeHTTP(impatientWriter{w}, r.WithContext(ctx))
		}
	})
}
