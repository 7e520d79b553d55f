package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/sandbox"
)

// Options are what a server is started with. The functions are called from many goroutines.
type Options struct {
	Version string
	// Warn is told once of each thing that cannot be served, and of each line of input that is refused.
	Warn func(text string)
	// Called is told of each call of a tool, when it has ended.
	Called func(tool string, failed bool, took time.Duration)
	// Answered, unless it is nil, gets each result as the tool gave it.
	Answered func(tool string, arguments, result json.RawMessage)
}

// A Server serves the packages that have been published to it. It is safe for concurrent use.
type Server struct {
	options  Options
	lifetime context.Context
	end      context.CancelFunc
	warned   sync.Map
	unsent   sync.Map // by answerKind, a channel with a token for each answer that is being made or sent
	// listener takes the logs of the call whose turn it is.
	listener atomic.Pointer[func(sandbox.Line)]

	mutex    sync.Mutex
	packages map[string]served // by folder
	views    map[string]*view  // by their callers' features
}

// NewServer returns a server with no packages. All the sandboxes that it is given must share one queue.
func NewServer(options Options) *Server {
	s := &Server{options: options, packages: map[string]served{}, views: map[string]*view{}}
	s.lifetime, s.end = context.WithCancel(context.Background())
	return s
}

// Close cancels the calls in progress, and ends every session.
func (s *Server) Close() {
	s.end()
	s.mutex.Lock()
	views := slices.Collect(maps.Values(s.views))
	s.mutex.Unlock()
	for _, view := range views {
		for session := range view.server.Sessions() {
			go func() { _ = session.Close() }() // it waits for a client that may have stalled
		}
	}
}

// Tee returns a sandbox's log function that also sends each line to the client whose call is running.
func (s *Server) Tee(log func(sandbox.Line)) func(sandbox.Line) {
	return func(line sandbox.Line) {
		if log != nil {
			log(line)
		}
		if listener := s.listener.Load(); listener != nil {
			(*listener)(line)
		}
	}
}

func (s *Server) warn(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if _, repeated := s.warned.LoadOrStore(text, true); !repeated {
		s.options.Warn(text)
	}
}

// viewFor gives the protocol's server for callers with these features. Nil stands for those of the settings.
func (s *Server) viewFor(features []string) *sdk.Server {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	key := string(encode(features))
	if s.views[key] == nil {
		view := newView(s, sandbox.Session{Features: features})
		view.update(s.offerTo(view.caller))
		s.views[key] = view
	}
	return s.views[key].server
}

// An offer is what all the packages together list for one caller.
type offer struct {
	overview  string
	tools     map[string]Tool
	prompts   map[string]Prompt
	resources map[string]Resource
	owners    map[string]served // of the tools
}

// offerTo settles a clash of names as the host does: for a first-party package, then for the smaller id. It needs the mutex.
func (s *Server) offerTo(caller sandbox.Session) *offer {
	o := &offer{tools: map[string]Tool{}, prompts: map[string]Prompt{}, resources: map[string]Resource{}, owners: map[string]served{}}
	ranked := slices.SortedFunc(maps.Values(s.packages), func(a, b served) int {
		return cmp.Or(cmp.Compare(max(b.content.Trust, kernel.Trusted), max(a.content.Trust, kernel.Trusted)),
			strings.Compare(a.content.ID, b.content.ID), strings.Compare(a.content.Dir, b.content.Dir))
	})
	holders := map[string]string{}
	for _, pkg := range ranked {
		id, listing := pkg.content.ID, pkg.describe(caller)
		claim := func(kind, name string) bool {
			holder, taken := holders[kind+name]
			if taken {
				s.warn("the %s %s of %s is not served, since %s has one of that name", kind, diag.Quote(name), id, holder)
			} else {
				holders[kind+name] = id
			}
			return !taken
		}
		if listing.Description != "" {
			o.overview += id + ": " + listing.Description + "\n"
		}
		for _, tool := range listing.Tools {
			if claim("tool", tool.Name) {
				o.tools[tool.Name], o.owners[tool.Name] = tool, pkg
			}
		}
		for _, prompt := range listing.Prompts {
			if claim("prompt", prompt.Name) {
				o.prompts[prompt.Name] = prompt
			}
		}
		for _, resource := range listing.Resources {
			if claim("resource", resource.URI) {
				o.resources[resource.URI] = resource
			}
		}
	}
	return o
}

func (s *Server) callTool(ctx context.Context, owner served, request *sdk.CallToolRequest) *sdk.CallToolResult {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.lifetime, cancel)()
	var caller sandbox.Session
	if request.Extra != nil {
		caller = CallerOf(request.Extra.Header)
	}
	arguments := request.Params.Arguments
	if string(arguments) == "null" {
		arguments = json.RawMessage("{}")
	}
	listener, flushLogs := relayLogs(ctx, request.Session)
	defer flushLogs()
	recast := recaster{request.ProtocolVersion(), func(format string, args ...any) {
		s.warn("in a result of the tool %s, %s", diag.Quote(request.Params.Name), fmt.Sprintf(format, args...))
	}}
	started, result := time.Now(), failedCall("the call was cancelled")
	_ = owner.sandbox.Use(ctx, func(host *sandbox.Host, _ <-chan struct{}) {
		if host == nil {
			result = failedCall(owner.failure)
			return
		}
		s.listener.Store(&listener)
		defer s.listener.Store(nil)
		returned := host.CallTool(ctx, request.Params.Name, arguments, caller)
		if s.options.Answered != nil {
			s.options.Answered(request.Params.Name, arguments, returned.JSON)
		}
		result = recast.result(returned)
	})
	s.options.Called(request.Params.Name, result.IsError, time.Since(started))
	return result
}
