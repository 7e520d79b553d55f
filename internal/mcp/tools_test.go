package mcp

import (
	"testing"

	"neuralis/internal/document"
	"neuralis/internal/kernel"
)

func TestHintsFailSafe(t *testing.T) {
	for _, test := range []struct {
		category, hints, more string
		readOnly, destructive bool
	}{
		{"read", ``, ``, true, false},
		{"network", `"readOnlyHint": true`, ``, true, false},
		{"write", `"destructiveHint": false`, ``, false, false},
		{"write", `"readOnlyHint": true`, ``, false, true},
		{"read", `"readOnlyHint": true, "destructiveHint": true`, ``, false, true},
		{"network", `"readOnlyHint": true`, `, "askOnKeys": ["force"]`, false, true},
		{"admin", `"readOnlyHint": true, "destructiveHint": false`, ``, false, true},
		{"credential", `"readOnlyHint": true`, ``, false, true},
		{"unknown", `"readOnlyHint": true`, ``, false, true},
	} {
		file := document.ParseValue("", []byte(`{"x-neuralis": {"annotations": {`+test.hints+`}`+test.more+`}}`))
		got := describeTool(&kernel.Tool{Category: test.category, Document: file, InputSchema: document.NewObject()}).Annotations
		if destructive := got.DestructiveHint == nil || *got.DestructiveHint; got.ReadOnlyHint != test.readOnly || destructive != test.destructive {
			t.Errorf("%+v is offered as read-only %v, destructive %v", test, got.ReadOnlyHint, destructive)
		}
	}
}
