package sandbox

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"neuralis/internal/diag"
	"neuralis/internal/sandbox/scenario"
	"neuralis/internal/secret"
)

// The functions of a HostCall by which a package reaches beyond itself.
const (
	FunctionHTTP  = "http"
	FunctionRoute = "callRoute"
)

const (
	functionRead  = "data.read"
	functionWrite = "data.write"
)

// A HostCall is one call of a package to the host, with its answer. Its texts are whole, and may hold control characters.
type HostCall struct {
	Package string `json:"package"` // the caller
	// Function is FunctionHTTP, FunctionRoute, or a member of ctx: data.read, data.write, data.list, context, config or emitEvent.
	Function string            `json:"function"`
	Callee   string            `json:"callee,omitempty"` // the package whose route is called
	Method   string            `json:"method,omitempty"`
	Target   string            `json:"target,omitempty"`  // a URL, a route's path or a file's
	Headers  map[string]string `json:"headers,omitempty"` // by lower-case name; only for Settings.Watch
	Body     string            `json:"body,omitempty"`    // what was sent or written

	Status int    `json:"status,omitempty"`
	Answer string `json:"answer,omitempty"`
	Error  string `json:"error,omitempty"`
	// Mock is the one that answered, or nil.
	Mock *scenario.Mock `json:"-"`
	// Unanswered means that the call needed a mock, and none matched.
	Unanswered bool `json:"-"`

	Started time.Time     `json:"started"` // by the real clock
	Elapsed time.Duration `json:"nanoseconds"`
}

// Request returns a call of FunctionHTTP or FunctionRoute as mocks and expectations see it.
func (c *HostCall) Request() scenario.Request {
	return scenario.Request{IsRoute: c.Function == FunctionRoute, Package: c.Callee, Method: c.Method, Address: c.Target, Headers: c.Headers, Body: c.Body}
}

// Format returns the call as one line that is safe to print.
func (c *HostCall) Format(style diag.Style) string {
	const shown = 200 // characters of a body or an answer
	words := []string{c.Function, c.Callee, c.Method, c.Target, diag.Shorten(c.Body, shown), "→"}
	switch {
	case c.Error != "":
		words = append(words, c.Error)
	case c.Status != 0:
		words = append(words, strconv.Itoa(c.Status))
	default:
		words = append(words, "ok")
	}
	if !c.readsSecret() {
		words = append(words, diag.Shorten(c.Answer, shown))
	}
	text := strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
	remark := fmt.Sprintf("%.2f ms", float64(c.Elapsed)/float64(time.Millisecond))
	if c.Mock != nil {
		remark += ", mock at " + c.Mock.Where()
	}
	return style.Faint("["+diag.Printable(c.Package)+"]") + " trace: " + diag.Printable(text) + style.Faint(" ("+remark+")") + "\n"
}

// readsSecret reports whether the answer is a sealed value or its key, which tells a reader nothing.
func (c *HostCall) readsSecret() bool {
	folder, _, _ := strings.Cut(c.Target, "/")
	return c.Function == functionRead && (folder == secret.SealedFolder || folder == secret.KeyFolder)
}

// begin starts the record of a call to the host.
func (g *guest) begin(function, target string) *HostCall {
	return &HostCall{Package: g.Package.ID, Function: function, Target: target, Started: time.Now()}
}

// learnFrom notes the credentials in a request, before anything is said about it.
func (g *guest) learnFrom(request *HostCall) {
	secrets := g.host.Secrets()
	for _, name := range slices.Sorted(maps.Keys(request.Headers)) {
		secrets.LearnField(name, request.Headers[name])
	}
	secrets.LearnSent(request.Target)
	secrets.LearnSent(request.Body)
}

// end completes a record, and passes it to Settings.Watch and Settings.Trace.
func (g *guest) end(record *HostCall, answer string, err error) {
	settings := &g.host.settings
	if record.Answer, record.Elapsed = answer, time.Since(record.Started); err != nil {
		record.Error = err.Error()
	}
	g.instance.Waited(waitFor(record), record.Started)
	if record.Function == functionRead || record.Function == functionWrite {
		settings.Secrets.LearnFile(record.Target, cmp.Or(record.Body, answer))
	} else {
		settings.Secrets.Learn(answer)
	}
	if settings.Watch != nil {
		settings.Watch(*record)
	}
	if show := settings.Trace; show != nil {
		g.host.outbox.post(len(record.Target)+len(record.Body)+len(answer), func() { show(record.masked(settings.Secrets)) })
	}
}

func (c *HostCall) masked(secrets *secret.Masker) HostCall {
	masked := *c
	masked.Target, masked.Body, masked.Answer, masked.Error = secrets.Mask(c.Target), secrets.Mask(c.Body), secrets.Mask(c.Answer), secrets.Mask(c.Error)
	masked.Headers = nil // a credential may have any name
	return masked
}

// mocked returns the scenario's next answer to a call, if a mock matches it.
func (h *Host) mocked(record *HostCall) (scenario.Response, bool) {
	if h.settings.Scenario != nil {
		record.Mock = h.settings.Scenario.Find(record.Request())
	}
	if record.Mock == nil && h.settings.FallbackMock != nil {
		record.Mock = h.settings.FallbackMock(*record)
	}
	if record.Mock == nil {
		return scenario.Response{}, false
	}
	h.answered[record.Mock]++
	return record.Mock.Response(h.answered[record.Mock] - 1), true
}
