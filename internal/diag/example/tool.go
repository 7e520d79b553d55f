package example

import "neuralis/internal/diag"

func ToolProperty(property string) diag.Example {
	return Tool("\"properties\": {\n  "+property+"\n}", "")
}

// WithProperty is a valid tool whose one property has the given schema.
func WithProperty(schema string) diag.Example {
	return Tool(`"properties": {"text": `+schema+`}`, "")
}

// DestructiveTool is a tool that may ask before some of its calls.
func DestructiveTool(askOnKeys string) diag.Example {
	return Tool(`"properties": {"force": {"type": "boolean"}}`, `"askOnKeys": `+askOnKeys).
		Replacing(`"category": "read"`, `"category": "write", "destructiveHint": true`)
}
