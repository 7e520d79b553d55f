// Package capability reads a capability's workspace, assembles its manifest and validates it.
// Its subpackages store, expand, test and share manifests.
package capability

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// A Scope says who may see a capability, and so what it may use.
type Scope string

// The scopes.
const (
	Tenant Scope = "tenant"
	Shared Scope = "shared" // the platform's own: may bind a runtime and name platform tools
)

// Scopes lists the name of each scope.
var Scopes = []string{string(Tenant), string(Shared)}

// SlugForm words what ValidSlug accepts.
const SlugForm = "up to 64 lower-case letters, digits, hyphens and underscores, starting with a letter or a digit"

var slugPattern = lazyPattern(`^[a-z0-9][a-z0-9_-]{0,63}$`)

// ValidSlug reports whether a text can be a slug. A valid one is safe in a file's name.
func ValidSlug(slug string) bool { return slugPattern().MatchString(slug) }

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// mapped converts each item of a list. It returns nil for an empty one.
func mapped[From, To any](items []From, convert func(From) To) (converted []To) {
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// A Manifest is a whole capability as one JSON object. It stays JSON, so that what this
// program does not know passes through as written, and each value knows its file and line.
type Manifest struct{ *document.Value }

// Slug is the name that drafts refer to.
func (m Manifest) Slug() string { return m.Get("slug").Str() }

// Name is what people see. Without one, the slug serves.
func (m Manifest) Name() string { return cmp.Or(strings.TrimSpace(m.Get("name").Str()), m.Slug()) }

// Fragment is the text that joins a stage's prompt. It is nil if there is none.
func (m Manifest) Fragment() *document.Value {
	if prompt := m.Get("prompt"); prompt.Is(document.String) {
		return prompt
	}
	return m.Get("prompt", "fragment")
}

// Token is the name that, in double braces, marks the fragment's place in a stage's prompt.
func (m Manifest) Token() string {
	return cmp.Or(strings.Trim(m.Get("prompt", "token").Str(), "{} "), strings.ToUpper(strings.ReplaceAll(m.Slug(), "-", "_")))
}

// Tools lists the tools, inline or referred to.
func (m Manifest) Tools() []Tool {
	return mapped(m.Get("tools").Items(), func(item *document.Value) Tool { return Tool{item} })
}

// Tool finds a tool by name.
func (m Manifest) Tool(name string) (Tool, bool) {
	for _, tool := range m.Tools() {
		if tool.Name() == name {
			return tool, true
		}
	}
	return Tool{}, false
}

// ToolNames lists the name of each tool.
func (m Manifest) ToolNames() []string { return mapped(m.Tools(), Tool.Name) }

// Variable finds a variable's declaration, or gives nil.
func (m Manifest) Variable(name string) *document.Value {
	return named(m.Get("variables").Items(), name)
}

// IntegrationFields lists the fields of a configuration's schema in which an installer picks an integration.
func IntegrationFields(root *document.Value) (fields []*document.Value) {
	if root.Is(document.Object) {
		schema.Walk(root, func(node *schema.Node) {
			if node.Value.Get("format").Str() == "trueserve:integration" {
				fields = append(fields, node.Value)
			}
		})
	}
	return fields
}

// A Check is a condition that a stage must meet to use the capability.
type Check struct {
	Expression *document.Value
	Message    string
}

// Checks lists the expressions among the constraints.
func (m Manifest) Checks() []Check {
	return mapped(m.Expressions().Items(), func(item *document.Value) Check {
		return Check{Expression: cmp.Or(item.Get("expression"), item), Message: item.Get("message").Str()}
	})
}

// SpansAgent reports whether the constraints ask for every stage of an agent.
// A manifest may say so, but the host expands no such capability.
func (m Manifest) SpansAgent() bool { return m.Get("constraints", "scope").Str() == "agent" }

// Requires lists the slugs that must be enabled beside the capability.
func (m Manifest) Requires() []string {
	return mapped(m.Get("constraints", "requires").Strings(), RefSlug)
}

// The prefixes of the refs in a stage's tools.
const (
	RefPrefix     = "capability:"
	BuiltinPrefix = "builtin:"
)

// RefSlug is the slug in a ref to a capability or a built-in.
func RefSlug(ref string) string {
	return strings.TrimPrefix(strings.TrimPrefix(ref, RefPrefix), BuiltinPrefix)
}

func named(items []*document.Value, name string) *document.Value {
	if i := slices.IndexFunc(items, func(item *document.Value) bool { return item.Get("name").Str() == name }); i >= 0 {
		return items[i]
	}
	return nil
}

// oldKeys lists the other spellings of a key that a stored manifest may have. A stored manifest never changes.
var oldKeys = map[string][]string{
	"expressions":  {"checks"},
	"dependencies": {"dependency_fixtures", "fixtures"},
	"response":     {"result", "output"},
	"name":         {"id"},
	"id":           {"name", "tool"},
}

// memberOrOld returns an object's member under its key or an old one. Null counts as missing.
func memberOrOld(object *document.Value, key string) *document.Value {
	return document.First(object, append([]string{key}, oldKeys[key]...)...)
}

// Expressions returns the constraints' list of expressions, or nil.
func (m Manifest) Expressions() *document.Value {
	return memberOrOld(m.Get("constraints"), "expressions")
}
