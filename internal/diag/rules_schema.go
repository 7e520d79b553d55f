package diag

// withProperty is a valid tool whose one property has the given schema.
func withProperty(schema string) Example {
	return tool(`"properties": {"text": `+schema+`}`, "")
}

// Rules of JSON Schema as such.
var (
	SchemaInvalid = define(Rule{
		ID: "schema/invalid", Validate: Error, Check: Error,
		Summary:     "A schema breaks the rules of JSON Schema draft-07",
		Explanation: "A keyword has a value that the draft's metaschema does not allow. A keyword that the draft does not know is left alone.",
		Failing:     withProperty(`{"type": "text"}`),
		Passing:     withProperty(`{"type": "string"}`),
	})
	SchemaBadPattern = define(Rule{
		ID: "schema/bad-pattern", Validate: Warning, Check: Error,
		Summary: "A pattern is not a JavaScript regular expression",
		Explanation: "The host compiles patterns with the u flag, which forbids needless escapes, lone braces and the syntax of other languages. " +
			"The package may load, and then every call of the tool fails.",
		Failing: withProperty(`{"type": "string", "pattern": "^urn\\:doc$"}`),
		Passing: withProperty(`{"type": "string", "pattern": "^urn:doc$"}`),
	})
	SchemaOutsideRef = define(Rule{
		ID: "schema/outside-ref", Validate: Error, Check: Error,
		Summary:     "A $ref leads outside its file",
		Explanation: "A schema is sent to the model as it stands. Nothing fetches an address, or reads another file.",
		Failing:     withProperty(`{"$ref": "common.json#/definitions/text"}`),
		Passing:     withProperty(`{"type": "string"}`),
	})
	SchemaDanglingRef = define(Rule{
		ID: "schema/dangling-ref", Validate: Warning, Check: Error,
		Summary:     "A $ref leads to no schema",
		Explanation: "The package may load, and then calls of the tool fail.",
		Failing:     withProperty(`{"$ref": "#/definitions/text"}`),
		Passing:     tool(`"properties": {"text": {"$ref": "#/definitions/text"}},`+"\n"+`"definitions": {"text": {"type": "string"}}`, ""),
	})
	SchemaRefCycle = define(Rule{
		ID: "schema/ref-cycle", Validate: Error, Check: Error,
		Summary:     "References lead in a circle",
		Explanation: "Each leads only to the next, so none stands for a schema.",
		Failing:     withProperty(`{"$ref": "#/properties/text"}`),
		Passing:     withProperty(`{"type": "string"}`),
	})
	SchemaEndless = define(Rule{
		ID: "schema/endless-recursion", Validate: Warning, Check: Error,
		Summary:     "A schema applies itself to the same value",
		Explanation: "A validator recurses until its stack is full. Recursion is sound when each round moves into a property or an item.",
		Failing:     withProperty(`{"allOf": [{"$ref": "#/properties/text"}]}`),
		Passing:     withProperty(`{"type": "array", "items": {"$ref": "#/properties/text"}}`),
	})
)
