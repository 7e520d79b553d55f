// Package trial tries a capability's tools without an agent: their requests, their mock responses and their Python.
package trial

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"neuralis/internal/capability"
	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// A Request is what would go on the wire, but for the credential that the host adds.
type Request struct {
	Method  string          `json:"method"`
	URL     string          `json:"url"`
	Headers *document.Value `json:"headers"` // an object of strings
	Body    *document.Value `json:"body,omitempty"`
	Auth    *document.Value `json:"auth,omitempty"`
	// Warnings say what looks wrong with it.
	Warnings []string `json:"-"`
}

// BuildRequest fills a manual tool's templates with an object of arguments and the capability's configuration.
func BuildRequest(tool capability.Tool, arguments, configuration *document.Value) (*Request, error) {
	if tool.Kind() != capability.Manual {
		return nil, fmt.Errorf("%s is not a manual tool, so it has no request to show; `neuralis capability test` runs Python tools", diag.Quote(tool.Name()))
	}
	var faults []string
	for _, mismatch := range tool.CheckArguments(arguments) {
		faults = append(faults, mismatch.Message)
	}
	if faults != nil {
		return nil, fmt.Errorf("the arguments do not fit %s: %s", diag.Quote(tool.Name()), strings.Join(faults, "; "))
	}
	config := &capability.Configuration{Values: configuration}
	t := &templater{tool: config.Tool(tool), arguments: arguments, inURL: map[string]bool{}}
	if t.tool.Get("config", "url").Str() == "" {
		return nil, errors.New(`the tool has no "url" of its own; if it comes from {{capability_config.KEY}}, give the value with --config '{"KEY": "..."}'`)
	}
	for _, key := range config.Unresolved {
		t.warn("{{capability_config.%s}} has no value, so it stays in the text; give it with --config", diag.Printable(key))
	}
	for _, name := range arguments.Keys() {
		if tool.Parameter(name) == nil {
			t.warn("the argument %s is not a parameter of the tool; %sit fills no placeholder", diag.Quote(name), diag.DidYouMean(name, tool.ParameterNames()))
		}
	}
	request := &Request{Method: t.tool.Method(), URL: t.url(), Auth: document.First(t.tool.Get("config"), "auth")}
	if address := t.tool.Get("config", "url").Str(); strings.Contains(address, "#") {
		t.warn("the address %s ends at its #, and the rest is not sent; a configured value goes in as it is, so write %%23", diag.Quote(address))
	}
	if strings.ContainsFunc(request.URL, unicode.IsSpace) {
		t.warn("the address has white space in it; a configured value goes in as it is, so percent-encode it")
	}
	request.Body = t.body()
	var err error
	request.Headers, err = t.headers()
	if err == nil {
		t.matchContentType(request)
	}
	request.Warnings = t.warnings
	return request, err
}

// String words the request as HTTP does, with a JSON body spread over lines.
func (r *Request) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s %s\n", r.Method, r.URL)
	for _, header := range r.Headers.Members() {
		fmt.Fprintf(&out, "%s: %s\n", header.Key, header.Text)
	}
	if r.Body.Is(document.String) {
		fmt.Fprintf(&out, "\n%s\n", r.Body.Text)
	} else if r.Body != nil {
		fmt.Fprintf(&out, "\n%s\n", document.Indent(r.Body))
	}
	return out.String()
}

func (t *templater) body() *document.Value {
	if t.tool.SendsQuery() {
		return nil
	}
	template := document.Clone(t.tool.BodyTemplate())
	if template == nil {
		return &document.Value{Kind: document.Object, Children: t.leftOver()}
	}
	if _, whole := t.whole(template.Str()); template.Is(document.String) && !whole {
		return document.NewString(t.text(template.Text, t.tool.BodyEncoder(template.Text)))
	}
	if !t.fill(template) && template.Is(document.String) {
		return nil
	}
	return template
}

func (t *templater) headers() (*document.Value, error) {
	headers := document.NewObject()
	for _, header := range t.tool.Get("config", "headers").Members() {
		if !t.fill(header) || !document.Present(header) {
			continue
		}
		text := document.TextOf(header)
		if strings.ContainsAny(header.Key+text, "\r\n\x00") {
			return nil, fmt.Errorf("the header %s would hold a line break or a NUL, which HTTP does not allow", diag.Quote(header.Key))
		}
		document.SetMember(headers, header.Key, document.NewString(text))
	}
	return headers, nil
}

// matchContentType makes a body that is not a text agree with the request's Content-Type, or warns that it does not.
func (t *templater) matchContentType(request *Request) {
	if request.Body == nil || request.Body.Is(document.String) {
		return
	}
	const name = "Content-Type"
	headers := request.Headers.Members()
	i := slices.IndexFunc(headers, func(header *document.Value) bool { return strings.EqualFold(header.Key, name) })
	if i < 0 {
		document.SetMember(request.Headers, name, document.NewString("application/json"))
		return
	}
	switch contentType := strings.ToLower(headers[i].Text); {
	case strings.Contains(contentType, capability.FormType) && request.Body.Is(document.Object):
		var pairs []string
		for _, member := range request.Body.Members() {
			pairs = append(pairs, queryPairs(capability.PercentEncode(member.Key), member)...)
		}
		request.Body = document.NewString(strings.Join(pairs, "&"))
	case !strings.Contains(contentType, "json"):
		t.warn("the body is JSON, but its Content-Type is %s; write body_template as a text in that format", diag.Quote(headers[i].Text))
	}
}
