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
	if len(config.Refused) > 0 {
		return nil, errors.New(config.Refused[0].Describe())
	}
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
		t.warn("the address %s ends at its #, and the rest is not sent; write %%23", diag.Quote(address))
	}
	if strings.ContainsFunc(request.URL, unicode.IsSpace) {
		t.warn("the address has white space in it; percent-encode it")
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

// A templater puts arguments in the place of {name}. Braces that name no parameter stay as they are.
type templater struct {
	tool      capability.Tool
	arguments *document.Value
	inURL     map[string]bool // the arguments that the URL consumed
	warnings  []string
}

func (t *templater) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(t.warnings, warning) {
		t.warnings = append(t.warnings, warning)
	}
}

// whole gives the parameter whose placeholder is the entire text.
func (t *templater) whole(text string) (string, bool) {
	name, ok := capability.Whole(text, capability.ParameterPlaceholders(text))
	return name, ok && t.tool.Parameter(name) != nil
}

// text fills the placeholders within a text. encode is given each argument, with its Key.
func (t *templater) text(template string, encode capability.Encoder) string {
	return capability.Fill(template, capability.ParameterPlaceholders(template), func(placeholder capability.Placeholder) (string, bool) {
		if t.tool.Parameter(placeholder.Name) == nil {
			return "", false
		}
		argument := document.First(t.arguments, placeholder.Name)
		if argument == nil {
			t.warn("{%s} has no argument, and is only part of a text, so it is sent as it is", placeholder.Name)
			return "", false
		}
		return encode(placeholder, argument), true
	})
}

// fill changes a value in place, and reports whether it stays. A placeholder
// without an argument is stripped, and so is a container that this leaves empty.
func (t *templater) fill(value *document.Value) bool {
	if !value.Is(document.String) {
		wasEmpty := len(value.Children) == 0
		value.Children = slices.DeleteFunc(value.Children, func(child *document.Value) bool { return !t.fill(child) })
		return wasEmpty || len(value.Children) > 0
	}
	name, whole := t.whole(value.Text)
	if !whole {
		value.Text = t.text(value.Text, capability.PlainText)
		return true
	}
	argument := document.First(t.arguments, name)
	if argument != nil {
		value.Kind, value.Text, value.Children = argument.Kind, argument.Text, argument.Children
	}
	return argument != nil
}

// url keeps the authored query, and adds to it the arguments that no placeholder in the URL consumed.
func (t *templater) url() string {
	template, _, _ := strings.Cut(t.tool.Get("config", "url").Str(), "#") // a fragment is never sent
	path, query, _ := strings.Cut(template, "?")
	consume := func(_ capability.Placeholder, argument *document.Value) string {
		t.inURL[argument.Key] = true
		if strings.HasPrefix(path, "{"+argument.Key+"}") {
			return document.TextOf(argument) // it is the start of the address
		}
		return capability.PercentEncode(document.TextOf(argument))
	}
	address := t.text(path, consume)

	var pairs []string
	for pair := range strings.SplitSeq(query, "&") {
		key, value, _ := strings.Cut(pair, "=")
		if name, whole := t.whole(value); whole {
			t.inURL[name] = true
			pairs = append(pairs, queryPairs(t.text(key, consume), t.arguments.Get(name))...)
		} else if pair != "" {
			pairs = append(pairs, t.text(pair, consume))
		}
	}
	var merged []*document.Value
	if t.tool.SendsQuery() {
		merged = t.leftOver()
	}
	for _, member := range append(merged, t.tool.Get("config", "auth", "query").Members()...) {
		pairs = append(pairs, queryPairs(capability.PercentEncode(member.Key), member)...)
	}
	if len(pairs) == 0 {
		return address
	}
	return address + "?" + strings.Join(pairs, "&")
}

func (t *templater) leftOver() []*document.Value {
	return slices.DeleteFunc(slices.Clone(t.arguments.Members()), func(argument *document.Value) bool {
		return t.inURL[argument.Key] || !document.Present(argument)
	})
}

// queryPairs gives one pair for a value, one for each item of an array, and none for nothing.
func queryPairs(key string, value *document.Value) []string {
	values := []*document.Value{value}
	if value.Is(document.Array) {
		values = value.Items()
	}
	var pairs []string
	for _, item := range values {
		if document.Present(item) {
			pairs = append(pairs, key+"="+capability.PercentEncode(document.TextOf(item)))
		}
	}
	return pairs
}
