package dev

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/mcp"
	"neuralis/internal/sandbox"
)

const workbenchPrefix = "/_workbench/"

// workbenchHandler serves what page/api.ts asks for.
func (s *Server) workbenchHandler() http.Handler {
	bench, mux := s.bench, http.NewServeMux()
	reset := func(_ context.Context, _ *sandbox.Host, call workbenchCall) (struct{}, error) {
		bench.Reset(call.Scenario)
		return struct{}{}, nil
	}
	actions := map[string]call{"call": action(s.callAndDrawCards), "draft": action(bench.Draft), "save": action(bench.Save), "reset": action(reset)}
	for name, serve := range actions {
		mux.HandleFunc("POST "+workbenchPrefix+name, func(w http.ResponseWriter, r *http.Request) { s.answerCall(w, r, serve).write(w) })
	}
	mux.HandleFunc("GET "+workbenchPrefix+"model", func(w http.ResponseWriter, r *http.Request) { s.current().modelView(r).write(w) })
	mux.HandleFunc("GET "+workbenchPrefix+"source", func(w http.ResponseWriter, r *http.Request) {
		s.current().source(r.URL.Query().Get("file")).write(w)
	})
	return mux
}

// action makes a call of a function from one JSON value to another.
func action[In, Out any](act func(context.Context, *sandbox.Host, In) (Out, error)) call {
	return func(ctx context.Context, host *sandbox.Host, _ *http.Request, body []byte) answer {
		var input In
		if err := json.Unmarshal(body, &input); err != nil {
			return refusal(http.StatusBadRequest, "the body cannot be read: %v", err)
		}
		output, err := act(ctx, host, input)
		if err != nil {
			return refusal(http.StatusUnprocessableEntity, "%v", err)
		}
		return jsonAnswer(output)
	}
}

func jsonAnswer(value any) answer {
	body, err := json.Marshal(value)
	if err != nil {
		return refusal(http.StatusInternalServerError, "%v", err)
	}
	return answer{status: http.StatusOK, body: body}
}

// modelView describes the package for a caller who holds the features in the query.
func (s *snapshot) modelView(r *http.Request) answer {
	if s.pkg == nil {
		return notFound()
	}
	return jsonAnswer(mcp.Describe(s.pkg, sandbox.Settings{}, sandbox.Session{Features: append([]string{}, r.URL.Query()["feature"]...)}))
}

// source returns a file as the last round read it, so that its lines are those of the findings.
// Any program on the machine may ask, so other files and dot-names such as .env are refused.
func (s *snapshot) source(name string) answer {
	if s.checked == nil {
		return notFound()
	}
	path := filepath.FromSlash(name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.checked.Dir, path)
	}
	text, err := "", errors.New("the page shows only files that the build has read, and no dot-names")
	if slices.Contains(s.checked.Files.Inputs(), path) && !strings.HasPrefix(filepath.Base(path), ".") {
		text, err = s.checked.Files.ReadReferenced(path, document.MaxFileSize)
	}
	if err != nil {
		return refusal(http.StatusNotFound, "%s is not shown: %v", diag.Quote(name), err)
	}
	return jsonAnswer(map[string]string{"path": filepath.ToSlash(path), "text": strings.TrimPrefix(text, diag.BOM)})
}
