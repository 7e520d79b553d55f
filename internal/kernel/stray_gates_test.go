package kernel

import (
	"strings"
	"testing"
)

func TestStrayGates(t *testing.T) {
	t.Parallel()
	tool := func(root, extension, annotations string) string {
		return `{"$schema": "http://json-schema.org/draft-07/schema#", "title": "T", "type": "object", "additionalProperties": false, ` + root +
			`"x-neuralis": {"operation": "a.b", "transport": "embedded", ` + extension + `"annotations": {` + annotations + `"category": "write"}}}`
	}
	manifest := func(members string) string { return `{"name": "demo", "neuralis": {` + members + `}}` }
	dock := func(members string) string {
		return manifest(`"app": {"surfaces": [{"kind": "dock", "id": "a", "label": "A", ` + members + `, "action": {"type": "action", "id": "workspace.agent-create"}}]}`)
	}
	workflow := func(members string) string {
		return `{"title": "T", "description": "D", "defaultInstructionTemplate": "Go.", ` + members + `}`
	}
	for _, c := range [][2]string{ // ! marks a stray gate
		{"tools/a.json", tool(`!"requires": {"features": ["a"]}, !"askOnKeys": ["force"], `, "", "")},
		{"tools/a.json", tool("", `"requires": {!"fetaures": ["a"], !"escalation": ["b"]}, `, `!"ask_on_keys": ["force"], !"destructive": true, `)},
		{"tools/a.json", tool(`"properties": {"features": {}, "requiredFeatures": {}}, "required": ["features"], `, "", `"destructive": false, `)},
		{NPMManifest, manifest(`!"accessFeature": "a", "access": {!"feature": "a.use"}, "requires": {!"accesFeature": "a", !"features": ["a"]}`)},
		{NPMManifest, manifest(`!"require": {"accessFeature": "a"}`)},
		{NPMManifest, `{"name": "demo", "features": ["fast"], !"requires": {"accessFeature": "a"}, "neuralis": {}}`},
		{NPMManifest, dock(`!"requiredFeatures": ["a"]`)},
		{NPMManifest, dock(`!"reqiures": {"features": ["a"]}, "x-features": ["a.b"]`)},
		{"workflows/a.json", workflow(`!"requiredFeatures": ["a"], "requiredCredentials": ["a.b"]`)},
	} {
		oneFile(c[0], strings.ReplaceAll(c[1], "!", "«requires/stray-gate»")).run(t, func(_, text string) string { return text })
	}
}
