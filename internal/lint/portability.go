package lint

import (
	"cmp"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// maxPropertyKey is the providers' limit on a property's name.
const maxPropertyKey = 64

// maxDefaultWork is how many schemas are compiled to check one tool's defaults. Each default compiles all that its schema refers to.
const maxDefaultWork = 10_000

// checkPortability finds what draft-07 allows and a model provider refuses, often for the whole list of tools.
func (s *subject) checkPortability() {
	s.checkSharedIDs()
	for _, tool := range s.Tools {
		root := tool.Document
		if !root.Is(document.Object) {
			continue
		}
		if description := root.Get("description"); description == nil || description.Is(document.String) && strings.TrimSpace(description.Text) == "" {
			s.findings.Add(rulePortabilityNoDescription.At(cmp.Or(description, root).Place, "the tool %s has no description, so the model cannot tell when to call it", diag.Quote(tool.Name)).
				WithHint(`add "description": what it does, and when to choose it`))
		}
		s.checkRootCombinators(root)
		resolved := schema.New(root)
		declared := propertyFinder{resolved, map[*document.Value]declaredProperties{}, document.Index{}}
		schema.Walk(root, func(node *schema.Node) {
			s.checkValues(node)
			s.checkArray(node)
			s.checkLookaround(node.Value)
			s.checkPropertyKeys(node.Value)
			s.checkRequired(node, declared)
			s.checkDefault(node.Value, resolved)
		})
	}
}

func (s *subject) checkRootCombinators(root *document.Value) {
	for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
		combinator := root.Get(keyword)
		if combinator == nil {
			continue
		}
		hint := "keep the properties optional, state the choice in the description and check it in the handler; or move the choice inside one property"
		if keyword == "allOf" {
			hint = `merge its parts into the root's "properties" and "required"`
		}
		s.findings.Add(rulePortabilityRootCombinator.At(combinator.KeyPlace, "providers refuse %q at the root of a tool's schema", keyword).WithHint("%s", hint))
	}
}

func (s *subject) checkArray(node *schema.Node) {
	items := node.Value.Get("items")
	if items.Is(document.Array) {
		count := len(items.Items())
		s.findings.Add(rulePortabilityTuple.At(items.KeyPlace, `"items" is a tuple, which a provider that reads JSON Schema 2020-12 refuses`).
			WithHint(`write one "items" schema with "minItems": %d and "maxItems": %d, or an object with named properties`, count, count))
	}
	if items == nil && slices.Contains(schema.Types(node.Value), "array") && !onlyTests(node) {
		s.findings.Add(rulePortabilityNoItems.At(node.Value.Get("type").Place, `providers refuse an array with no "items"`).
			WithHint(`say what it holds, such as "items": {"type": "string"}`))
	}
}

// onlyTests reports whether the schema is a condition on a value, not a description of one.
func onlyTests(node *schema.Node) bool {
	return node != nil && (node.Keyword == "if" || node.Keyword == "not" || onlyTests(node.Parent))
}

func (s *subject) checkLookaround(node *document.Value) {
	schema.EachPattern(node, func(pattern string, place diag.Place) {
		if lookarounds, fault := schema.ParsePattern(pattern); fault == nil && len(lookarounds) > 0 {
			first := lookarounds[0]
			s.findings.Add(rulePortabilityLookaround.At(document.Within(place, first.Start, first.End), "providers refuse the lookaround %s in the pattern %s",
				diag.Quote(pattern[first.Start:first.End]), diag.Quote(pattern)).
				WithHint("use character classes and length limits, and check the rest in the handler"))
		}
	})
}

func (s *subject) checkPropertyKeys(node *document.Value) {
	for _, property := range node.Get("properties").Members() {
		words := strings.FieldsFunc(property.Key, func(r rune) bool {
			return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("_.-", r)
		})
		portable := strings.Join(words, "_")
		portable = cmp.Or(portable[:min(len(portable), maxPropertyKey)], "name")
		if portable != property.Key && !s.reported(property.KeyPlace) {
			s.findings.Add(rulePortabilityPropertyKey.At(property.KeyPlace, "providers refuse the property name %s", diag.Quote(property.Key)).
				WithHint("use 1 to %d of a-z, A-Z, 0-9, _, . and -, such as %s", maxPropertyKey, diag.Quote(portable)))
		}
	}
}

func (s *subject) checkDefault(node *document.Value, resolved *schema.Schema) {
	value := node.Get("default")
	if value == nil || resolved.Compiled() > maxDefaultWork {
		return
	}
	if mismatches := resolved.Check(node, value); resolved.Compiled() > maxDefaultWork {
		s.findings.Add(rulePortabilityDefaultsUnchecked.At(value.Place, "defaults are not checked from here on: they involve more than %d schemas", maxDefaultWork).
			WithHint("split the tool"))
	} else if len(mismatches) > 0 {
		s.findings.Add(rulePortabilityBadDefault.At(value.Place, "the default %s fails its own schema: %s", value.Describe(), mismatches[0].Describe("it")).
			WithHint("give a default that a caller could pass, or none"))
	}
}

var (
	rulePortabilityRootCombinator = diag.Define(diag.Rule{
		ID: "portability/root-combinator", Basis: diag.Advice, Check: diag.Warning,
		Summary:     "A tool's schema has anyOf, oneOf or allOf at its root",
		Explanation: "Some providers then refuse the whole list of tools. Inside a property, all three are fine.",
		Failing:     example.Tool(`"properties": {"id": {"type": "string"}, "url": {"type": "string"}},`+"\n"+`"anyOf": [{"required": ["id"]}, {"required": ["url"]}]`, ""),
		Passing:     example.Tool(`"properties": {"id": {"type": "string"}, "url": {"type": "string"}}`, ""),
	})
	rulePortabilityTuple = diag.Define(diag.Rule{
		ID: "portability/tuple", Basis: diag.Advice, Check: diag.Warning,
		Summary:     "\"items\" is a list of schemas",
		Explanation: "That is how draft-07 writes a tuple. A provider that reads JSON Schema 2020-12 takes it for an invalid schema.",
		Failing:     example.ToolProperty(`"span": {"type": "array", "items": [{"type": "number"}, {"type": "number"}]}`),
		Passing:     example.ToolProperty(`"span": {"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 2}`),
	})
	rulePortabilityNoItems = diag.Define(diag.Rule{
		ID: "portability/array-without-items", Basis: diag.Advice, Check: diag.Warning,
		Summary:     "An array does not say what it holds",
		Explanation: "Some providers refuse an array with no \"items\", at any depth.",
		Failing:     example.ToolProperty(`"tags": {"type": "array"}`),
		Passing:     example.ToolProperty(`"tags": {"type": "array", "items": {"type": "string"}}`),
	})
	rulePortabilityLookaround = diag.Define(diag.Rule{
		ID: "portability/lookaround", Basis: diag.Advice, Check: diag.Warning,
		Summary:     "A pattern looks ahead or behind",
		Explanation: "Providers that turn a pattern into a grammar refuse (?=, (?!, (?<= and (?<!.",
		Failing:     example.ToolProperty(`"name": {"type": "string", "pattern": "^(?!_)\\w+$"}`),
		Passing:     example.ToolProperty(`"name": {"type": "string", "pattern": "^[A-Za-z0-9]\\w*$"}`),
	})
	rulePortabilityPropertyKey = diag.Define(diag.Rule{
		ID: "portability/property-key", Basis: diag.Advice, Check: diag.Warning,
		Summary:     "A property's name has characters that providers refuse",
		Explanation: "Providers take 1 to 64 ASCII letters, digits, underscores, dots and hyphens.",
		Failing:     example.ToolProperty(`"page size": {"type": "integer"}`),
		Passing:     example.ToolProperty(`"page_size": {"type": "integer"}`),
	})
	rulePortabilityUnknownRequired = diag.Define(diag.Rule{
		ID: "portability/unknown-required", Basis: diag.Advice, Check: diag.Warning,
		Summary:     "\"required\" names no property",
		Explanation: "Some providers refuse the schema. At the root, where no other property is allowed, no call could pass either.",
		Failing:     example.Tool(`"properties": {"text": {"type": "string"}}, "required": ["txet"]`, ""),
		Passing:     example.Tool(`"properties": {"text": {"type": "string"}}, "required": ["text"]`, ""),
	})
	rulePortabilityBadDefault = diag.Define(diag.Rule{
		ID: "portability/bad-default", Basis: diag.Advice, Check: diag.Warning,
		Summary:     "A default fails its own schema",
		Explanation: "Models copy defaults into their calls, which the host then refuses.",
		Failing:     example.ToolProperty(`"limit": {"type": "integer", "default": "10"}`),
		Passing:     example.ToolProperty(`"limit": {"type": "integer", "default": 10}`),
	})
	rulePortabilityDefaultsUnchecked = diag.Define(diag.Rule{
		ID: "portability/defaults-unchecked", Basis: diag.Advice, Check: diag.Note, NeverFolded: true,
		Summary:     "A tool is too large for all its defaults to be checked",
		Explanation: "Each default counts its schema and all that it holds or refers to. The check stops at 10,000 for a tool.",
		Failing:     example.ToolProperty(`"any": {"default": 1, "allOf": [`+diag.FillerMark+`{}]}`).Filled("{}, ", maxDefaultWork),
		Passing:     example.ToolProperty(`"limit": {"type": "integer", "default": 10}`),
	})
	rulePortabilityNoDescription = diag.Define(diag.Rule{
		ID: "portability/no-description", Basis: diag.Advice, Check: diag.Warning,
		Summary:     "A tool has no description",
		Explanation: "The model chooses among tools by their descriptions, and some providers demand one.",
		Failing:     example.Tool("", "").Replacing(` "description": "Repeats a text.",`, ""),
		Passing:     example.Tool("", ""),
	})
)
