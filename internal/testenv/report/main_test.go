package main

import (
	"strings"
	"testing"
)

func TestReportShowsFailuresAndSkips(t *testing.T) {
	const events = `
		{"Action": "build-output", "Output": "a.go:1: undefined\n"}
		{"Action": "output", "Package": "p", "Test": "Passes", "Output": "noise\n"}
		{"Action": "pass", "Package": "p", "Test": "Passes"}
		{"Action": "output", "Package": "p", "Test": "Skips", "Output": "  a_test.go:3: skipped: there is no jq\n"}
		{"Action": "output", "Package": "p", "Test": "Skips", "Output": "--- SKIP\n"}
		{"Action": "skip", "Package": "p", "Test": "Skips"}
		{"Action": "output", "Package": "p", "Test": "Fails", "Output": "got 1\n"}
		{"Action": "fail", "Package": "p", "Test": "Fails"}
		{"Action": "output", "Package": "p", "Test": "Hangs", "Output": "panic: timed out\n"}
		{"Action": "output", "Package": "p", "Output": "FAIL p\n"}
		{"Action": "fail", "Package": "p"}`
	const want = "a.go:1: undefined\nFAIL p\ngot 1\npanic: timed out\n\nSkipped, because there is no jq:\n  p Skips\n"
	var out strings.Builder
	if err := report(strings.NewReader(events), &out, false); err != nil || !strings.HasPrefix(out.String(), want) {
		t.Errorf("got %q, %v", out.String(), err)
	}
}
