package dev

import (
	"context"
	"encoding/json"
	"net/http"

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
	actions := map[string]call{
		"call": action(s.callFromPage), "draft": action(bench.Draft), "save": action(bench.Save), "reset": action(reset), "secrets": action(s.secretStates),
	}
	for name, serve := range actions {
		mux.HandleFunc("POST "+workbenchPrefix+name, func(w http.ResponseWriter, r *http.Request) { s.answerCall(w, r, serve).write(w) })
	}
	mux.HandleFunc("GET "+workbenchPrefix+"model", func(w http.ResponseWriter, r *http.Request) { s.current().modelView(r).write(w) })
	mux.HandleFunc("GET "+workbenchPrefix+"source", func(w http.ResponseWriter, r *http.Request) {
		s.current().source(r.URL.Query().Get("file")).write(w)
	})
	return mux
}

func (s *Server) callFromPage(ctx context.Context, parent *sandbox.Host, call workbenchCall) (*callOutcome, error) {
	if err := s.current().Catalog.admit(call.Scenario); err != nil {
		return nil, err
	}
	return s.callAndDrawCards(ctx, parent, call)
}

// secretStates says of each declared secret whether the caller's project has a value.
func (s *Server) secretStates(ctx context.Context, parent *sandbox.Host, caller workbenchCall) (map[string]sandbox.SecretState, error) {
	host, err := s.bench.Host(ctx, parent, caller.Scenario)
	if err != nil {
		return nil, err
	}
	states := map[string]sandbox.SecretState{}
	for _, name := range s.current().Catalog.Secrets {
		states[name] = host.SecretState(name, sandbox.Session(caller.Session))
	}
	return states, nil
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
