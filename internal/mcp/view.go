package mcp

import (
	"bytes"
	"context"
	"fmt"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"neuralis/internal/diag"
	"neuralis/internal/sandbox"
)

// A view is the protocol's server for the callers who hold the same features. It knows nothing of what they may not see.
type view struct {
	owner  *Server
	caller sandbox.Session
	server *sdk.Server
	// Handlers look here, so that an edit which leaves a list as it was needs no notice.
	offer atomic.Pointer[offer]
}

func newView(owner *Server, caller sandbox.Session) *view {
	v := &view{owner: owner, caller: caller}
	v.offer.Store(&offer{})
	v.server = sdk.NewServer(&sdk.Implementation{Name: "neuralis", Version: owner.options.Version}, &sdk.ServerOptions{
		// An edit may add the first of any kind.
		Capabilities: &sdk.ServerCapabilities{
			Logging:   &sdk.LoggingCapabilities{}, //nolint:staticcheck // see sendLog
			Tools:     &sdk.ToolCapabilities{ListChanged: true},
			Prompts:   &sdk.PromptCapabilities{ListChanged: true},
			Resources: &sdk.ResourceCapabilities{ListChanged: true, Subscribe: true},
		},
		// What is listed depends on the caller.
		SetCacheable: func(_ context.Context, _ sdk.Request, cache *sdk.Cacheable) { cache.CacheScope = "private" },
		// The SDK keeps the subscriptions.
		SubscribeHandler:   func(context.Context, *sdk.SubscribeRequest) error { return nil },
		UnsubscribeHandler: func(context.Context, *sdk.UnsubscribeRequest) error { return nil },
	})
	v.server.AddReceivingMiddleware(owner.withBoundedBacklog, v.withOverview)
	return v
}

// withOverview gives a client that connects the packages' descriptions as they are then.
func (v *view) withOverview(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		if err != nil {
			return result, err
		}
		switch greeting := result.(type) {
		case *sdk.InitializeResult:
			greeting.Instructions = v.offer.Load().overview
		case *sdk.DiscoverResult:
			greeting.Instructions = v.offer.Load().overview
		}
		return result, nil
	}
}

// update tells the SDK what has changed, and so the clients. It returns the function that tells the subscribers of resources.
func (v *view) update(next *offer) func() {
	last := v.offer.Swap(next)
	reconcile(last.tools, next.tools, func(tool Tool) any { return tool.Tool }, v.addTool, v.server.RemoveTools)
	reconcile(last.prompts, next.prompts, func(prompt Prompt) any { return prompt.Prompt },
		func(prompt Prompt) { v.server.AddPrompt(prompt.Prompt, v.getPrompt) }, v.server.RemovePrompts)
	reconcile(last.resources, next.resources, func(resource Resource) any { return resource.Resource },
		func(resource Resource) { v.server.AddResource(resource.Resource, v.readResource) }, v.server.RemoveResources)
	return func() {
		for uri, old := range last.resources {
			if resource, kept := next.resources[uri]; kept && !resource.hasContentOf(old) {
				_ = v.server.ResourceUpdated(v.owner.lifetime, &sdk.ResourceUpdatedNotificationParams{URI: uri}) // it never fails
			}
		}
	}
}

// reconcile adds each entry whose listed form is new or has changed, and removes those that are gone.
func reconcile[T any](last, next map[string]T, listed func(T) any, add func(T), remove func(...string)) {
	for name, entry := range next {
		if old, known := last[name]; !known || !bytes.Equal(encode(listed(old)), encode(listed(entry))) {
			add(entry)
		}
	}
	for name := range last {
		if _, kept := next[name]; !kept {
			remove(name)
		}
	}
}

func (v *view) addTool(tool Tool) {
	refuse := func(reason any) {
		v.server.RemoveTools(tool.Name)
		v.owner.warn("the tool %s is not served, since MCP does not allow its schema: %v", diag.Quote(tool.Name), reason)
	}
	if tool.fault != "" {
		refuse(tool.fault)
		return
	}
	// A panic is the SDK's only way to refuse a schema.
	defer func() {
		if reason := recover(); reason != nil {
			refuse(reason)
		}
	}()
	v.server.AddTool(tool.Tool, v.callTool)
}

func (v *view) callTool(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	owner, found := v.offer.Load().owners[request.Params.Name]
	if !found {
		return nil, justRemoved("tool", request.Params.Name)
	}
	return v.owner.callTool(ctx, owner, request), nil
}

func (v *view) getPrompt(_ context.Context, request *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
	prompt, found := v.offer.Load().prompts[request.Params.Name]
	if !found {
		return nil, justRemoved("prompt", request.Params.Name)
	}
	return prompt.render(request.Params.Arguments), nil
}

func (v *view) readResource(_ context.Context, request *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
	resource, found := v.offer.Load().resources[request.Params.URI]
	if !found {
		return nil, sdk.ResourceNotFoundError(request.Params.URI)
	}
	return resource.read()
}

func justRemoved(kind, name string) error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("unknown %s %q", kind, name)}
}
