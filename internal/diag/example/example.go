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

// Greeting is a skill whose frontmatter has more lines.
func Greeting(more string) diag.Example {
	return File("skills/greet/SKILL.md", "---\nname: greet\ndescription: Greets a person. Use to welcome someone.\n"+more+"---\n\nSay hello.\n")
}

// Digest is a valid workflow template, with more members.
func Digest(members string) diag.Example {
	if members != "" {
		members = ",\n" + diag.Indent(members, "  ")
	}
	return File("workflows/digest.json", `{
  "title": "Digest", "description": "Reports on the week. Use on Fridays.",
  "defaultInstructionTemplate": "Report on the week."`+members+"\n}")
}

func DigestAt(cron, more string) diag.Example {
	return Digest(`"defaultTriggers": [{"kind": "schedule", "schedule": {"type": "cron", "cron": "` + cron + `"}` + more + `}]`)
}

func DigestOfTopic(input string) diag.Example {
	return Digest(`"inputs": {"TOPIC": `+input+`}`).Replacing(`the week."`, `the week of {{TOPIC}}."`)
}
