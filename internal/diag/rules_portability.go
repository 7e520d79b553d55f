package diag

// Lints of what draft-07 allows in a tool's schema, and model providers refuse.
var (
	PortabilityRootCombinator = define(Rule{
		ID: "portability/root-combinator", Check: Warning,
		Summary:     "A tool's schema has anyOf, oneOf or allOf at its root",
		Explanation: "Some providers then refuse the whole list of tools. Inside a property, all three are fine.",
		Failing:     tool(`"properties": {"id": {"type": "string"}, "url": {"type": "string"}},`+"\n"+`"anyOf": [{"required": ["id"]}, {"required": ["url"]}]`, ""),
		Passing:     tool(`"properties": {"id": {"type": "string"}, "url": {"type": "string"}}`, ""),
	})
	PortabilityTuple = define(Rule{
		ID: "portability/tuple", Check: Warning,
		Summary:     "\"items\" is a list of schemas",
		Explanation: "That is how draft-07 writes a tuple. A provider that reads JSON Schema 2020-12 takes it for an invalid schema.",
		Failing:     toolProperty(`"span": {"type": "array", "items": [{"type": "number"}, {"type": "number"}]}`),
		Passing:     toolProperty(`"span": {"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 2}`),
	})
	PortabilityNoItems = define(Rule{
		ID: "portability/array-without-items", Check: Warning,
		Summary:     "An array does not say what it holds",
		Explanation: "Some providers refuse an array with no \"items\", at any depth.",
		Failing:     toolProperty(`"tags": {"type": "array"}`),
		Passing:     toolProperty(`"tags": {"type": "array", "items": {"type": "string"}}`),
	})
	PortabilityLookaround = define(Rule{
		ID: "portability/lookaround", Check: Warning,
		Summary:     "A pattern looks ahead or behind",
		Explanation: "Providers that turn a pattern into a grammar refuse (?=, (?!, (?<= and (?<!.",
		Failing:     toolProperty(`"name": {"type": "string", "pattern": "^(?!_)\\w+$"}`),
		Passing:     toolProperty(`"name": {"type": "string", "pattern": "^[A-Za-z0-9]\\w*$"}`),
	})
	PortabilityPropertyKey = define(Rule{
		ID: "portability/property-key", Check: Warning,
		Summary:     "A property's name has characters that providers refuse",
		Explanation: "Providers take 1 to 64 ASCII letters, digits, underscores, dots and hyphens.",
		Failing:     toolProperty(`"page size": {"type": "integer"}`),
		Passing:     toolProperty(`"page_size": {"type": "integer"}`),
	})
	PortabilityUnknownRequired = define(Rule{
		ID: "portability/unknown-required", Check: Warning,
		Summary:     "\"required\" names no property",
		Explanation: "Some providers refuse the schema. At the root, where no other property is allowed, no call could pass either.",
		Failing:     tool(`"properties": {"text": {"type": "string"}}, "required": ["txet"]`, ""),
		Passing:     tool(`"properties": {"text": {"type": "string"}}, "required": ["text"]`, ""),
	})
	PortabilityBadDefault = define(Rule{
		ID: "portability/bad-default", Check: Warning,
		Summary:     "A default fails its own schema",
		Explanation: "Models copy defaults into their calls, which the host then refuses.",
		Failing:     toolProperty(`"limit": {"type": "integer", "default": "10"}`),
		Passing:     toolProperty(`"limit": {"type": "integer", "default": 10}`),
	})
	PortabilityNoDescription = define(Rule{
		ID: "portability/no-description", Check: Warning,
		Summary:     "A tool has no description",
		Explanation: "The model chooses among tools by their descriptions, and some providers demand one.",
		Failing:     tool("", "").replacing(` "description": "Repeats a text.",`, ""),
		Passing:     tool("", ""),
	})
)

func toolProperty(property string) Example {
	return tool("\"properties\": {\n  "+property+"\n}", "")
}
