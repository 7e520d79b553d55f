package sandbox

import (
	"context"
	"encoding/json"
	"net/http"
	"path"
	"slices"
	"strings"

	"neuralis/internal/build/abi"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/sandbox/scenario"
)

// routeCallCycle answers a call back into a package that is itself waiting for an answer.
// The real host's code for this is not public.
const routeCallCycle abi.Code = "route_call_cycle"

const brainCore = "@neuralis/brain-core"

// bridge is ctx.callRoute, as the current caller. A mock answers before a sibling.
func (c *call) bridge(ctx context.Context, request abi.RouteRequest, record *HostCall) (abi.Response, error) {
	shown := request.PackageID + " " + request.Method + " " + request.Path
	if c.trust == kernel.Untrusted {
		c.warn("%s is untrusted, so its call to %s is denied; an administrator can raise its trust, and --trust trusted does so here", c.Package.ID, shown)
		return abi.Response{}, abi.CrossPackageDenied
	}
	segments, _ := parseTarget(request.Path)
	switch target := path.Join(segments...); {
	case streams(request.PackageID, target):
		return abi.Response{}, abi.RouteNotBridgeable
	case request.PackageID == brainCore && target == "upload":
		return refusal(http.StatusBadRequest, "multipart required").Response, nil // the bridge carries only JSON
	}
	response, err := c.dispatch(ctx, request, record, shown)
	switch {
	case err != nil:
		return abi.Response{}, err
	case len(response.Body) > maxBridgedBody:
		return abi.Response{}, abi.RouteResponseTooLarge
	case isStreamOrBinary(response.Headers["content-type"]):
		return abi.Response{}, abi.RouteNotBridgeable
	}
	return response, nil
}

func (c *call) dispatch(ctx context.Context, request abi.RouteRequest, record *HostCall, shown string) (abi.Response, error) {
	if response, ok := c.host.mocked(record); ok {
		return mockedRoute(response)
	}
	if i := slices.IndexFunc(c.host.guests, func(g *guest) bool { return g.Package.ID == request.PackageID }); i >= 0 {
		sibling := c.host.guests[i]
		if sibling.busy {
			c.warn("the call to %s goes in a circle: that package is waiting for an answer, and serves one call at a time", shown)
			return abi.Response{}, routeCallCycle
		}
		return sibling.serve(ctx, Request{request.Method, request.Path, request.Body}, c.session, sibling.run).Response, nil
	}
	record.Unanswered = true
	c.warn("nothing answers %s%s, so it gets a 404. Give that package with --with DIR, or add this to \"routes\" in %s:\n"+
		`{"package": %s, "method": %s, "path": %s, "status": 200, "body": {}}`, shown, c.withBody(request.Body), placeForMocks(c.host.settings.Scenario),
		document.QuoteJSON(request.PackageID), document.QuoteJSON(request.Method), c.mockAddress(request.Path))
	return refusal(http.StatusNotFound, "no route of %s matches %s", request.PackageID, diag.Quote(request.Path)).Response, nil
}

func mockedRoute(mock scenario.Response) (abi.Response, error) {
	switch {
	case mock.Error != "":
		return abi.Response{}, abi.Code(mock.Error)
	case mock.Body == nil:
		return abi.Response{Status: mock.Status}, nil
	default:
		return abi.Response{Status: mock.Status, Body: json.RawMessage(document.Compact(mock.Body))}, nil
	}
}

func hasBody(body []byte) bool { return len(body) > 0 && string(body) != "null" }

// withBody shows what a mock's "when" was held against. It masks first, since half a key would not be recognised.
func (c *call) withBody(body []byte) string {
	if !hasBody(body) {
		return ""
	}
	return " with the body " + diag.Shorten(c.host.Secrets().Mask(string(body)), 200)
}

// mockAddress returns the JSON by which a mock matches an address, with any key.
func (c *call) mockAddress(address string) string {
	return document.Compact(scenario.WithoutSecrets(document.NewString(address), c.host.Secrets()))
}

func placeForMocks(chosen *scenario.Scenario) string {
	if chosen == nil || chosen.Name == "" {
		return "a scenario of " + scenario.FileName + ", and use that scenario"
	}
	return "the scenario " + diag.Quote(chosen.Name)
}

// streams recognises the platform's routes that never cross the bridge, whatever a mock says.
func streams(packageID, target string) bool {
	switch packageID {
	case "@neuralis/agent-core":
		return target == "stream" || strings.HasPrefix(target, "workflow/") && path.Base(target) == "events"
	case brainCore:
		return target == "events" || target == "raw"
	default:
		return false
	}
}

func isStreamOrBinary(contentType string) bool {
	media, _, _ := strings.Cut(strings.ToLower(contentType), ";")
	media = strings.TrimSpace(media)
	isText := media == "" || strings.HasPrefix(media, "text/") || strings.HasSuffix(media, "json") || strings.HasSuffix(media, "xml")
	return !isText || media == "text/event-stream"
}
