// Package example builds the small packages that the rules show as failing and passing.
package example

import (
	"strings"

	"neuralis/internal/diag"
)

func File(path, text string) diag.Example {
	return diag.Example{{Path: path, Text: strings.TrimPrefix(text, "\n")}}
}

func Link(path, target string) diag.Example {
	return diag.Example{{Path: path, Link: target}}
}

// Manifest is a package.json whose "neuralis" object has the given members.
func Manifest(members string) diag.Example {
	return File("package.json", "{\n  \"name\": \"demo\",\n  \"neuralis\": {\n"+diag.Indent(members, "    ")+"\n  }\n}")
}

// Tool is a valid tools/echo.json with more members at its root and in "x-neuralis". Either may be empty.
func Tool(root, extension string) diag.Example {
	if root != "" {
		root = diag.Indent(root, "  ") + ",\n"
	}
	if extension != "" {
		extension = ",\n" + diag.Indent(extension, "    ")
	}
	return File("tools/echo.json", `{
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "echo", "description": "Repeats a text.",
  "type": "object", "additionalProperties": false,
`+root+`  "x-neuralis": {
    "operation": "demo.echo", "transport": "embedded",
    "annotations": {"category": "read"}`+extension+`
  }
}`)
}

// Setting is a manifest with one platform setting.
func Setting(members string) diag.Example {
	return Manifest(`"configSettings": [{"label": "A setting", ` + members + `}]`)
}
