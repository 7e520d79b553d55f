package capability

import (
	"cmp"
	"net/http"
	"strings"

	"neuralis/internal/document"
)

// The kinds of inline tool.
const (
	Manual    = "manual"
	Python    = "python_sandboxed"
	OpenAPI   = "openapi"
	Knowledge = "knowledge"
)

const platformPrefix = "platform:"

// A Tool is one item of a manifest's tools: an inline definition, or a ref to a saved or a platform tool.
type Tool struct{ *document.Value }

// Kind is the kind of an inline tool.
func (t Tool) Kind() string { return t.Get("kind").Str() }

// Name is what logic, prompts and tests call the tool. A ref without a name goes by its target.
func (t Tool) Name() string {
	return cmp.Or(strings.TrimPrefix(t.Get("name").Str(), platformPrefix), t.Target())
}

// IsInline reports whether the manifest itself defines the tool.
func (t Tool) IsInline() bool { return t.ref() == nil }

// Target is what a ref adds to a stage's tools: a saved tool's UUID, or a platform tool's built-in name.
func (t Tool) Target() string { return strings.TrimPrefix(t.ref().Str(), platformPrefix) }

func (t Tool) ref() *document.Value {
	if t.Is(document.String) {
		return t.Value
	}
	if ref := t.Get("tool_ref"); document.Present(ref) {
		return ref
	}
	for _, key := range []string{"ref", "kind", "name"} {
		if strings.HasPrefix(t.Get(key).Str(), platformPrefix) {
			return t.Get(key)
		}
	}
	if t.Kind() == "platform" {
		return t.Get("name")
	}
	return nil
}

func (t Tool) isPlatform() bool {
	return t.Kind() == "platform" || strings.HasPrefix(t.ref().Str(), platformPrefix)
}

// isOpaque reports whether the tool's config has a form that only the host knows.
func (t Tool) isOpaque() bool { return t.Kind() == OpenAPI || t.Kind() == Knowledge }

// Parameters lists the declarations of the tool's parameters.
func (t Tool) Parameters() []*document.Value { return t.Get("parameters").Items() }

// Parameter finds a parameter's declaration, or gives nil.
func (t Tool) Parameter(name string) *document.Value { return named(t.Parameters(), name) }

// ParameterNames lists the name of each parameter.
func (t Tool) ParameterNames() []string {
	return mapped(t.Parameters(), func(parameter *document.Value) string { return parameter.Get("name").Str() })
}

// Code is a Python tool's source.
func (t Tool) Code() *document.Value {
	return cmp.Or(document.First(t.Get("config"), "code"), t.Get("code"))
}

// Method is a manual tool's HTTP method.
func (t Tool) Method() string {
	return strings.ToUpper(cmp.Or(t.Get("config", "method").Str(), http.MethodGet))
}

// SendsQuery reports whether the arguments that a manual tool's URL leaves over join its query.
func (t Tool) SendsQuery() bool {
	method := t.Method()
	return method == http.MethodGet || method == http.MethodHead || method == http.MethodDelete && t.BodyTemplate() == nil
}
