package cli

import (
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"

	"neuralis/internal/diag"
)

//go:generate go test -run TestReferenceIsCurrent -update

var update = flag.Bool("update", false, "rewrite docs/rules.md")

func TestReferenceIsCurrent(t *testing.T) {
	const page = "../../docs/rules.md"
	if *update {
		if err := os.WriteFile(page, []byte(diag.Reference()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if text, err := os.ReadFile(page); err != nil || string(text) != diag.Reference() {
		t.Errorf("docs/rules.md is not what the catalogue gives (%v): run go generate ./internal/cli", err)
	}
}

func TestEveryRuleIsComplete(t *testing.T) {
	seen := map[string]bool{}
	for _, rule := range diag.Rules() {
		if seen[rule.ID] || !regexp.MustCompile(`^[a-z]+/[a-z0-9]+(-[a-z0-9]+)*$`).MatchString(rule.ID) {
			t.Errorf("%s: the id is taken or malformed", rule.ID)
		}
		seen[rule.ID] = true
		replacedInCheck := rule.Validate == diag.Note && rule.Check == diag.Off // a summary of what check lists one by one
		if !replacedInCheck && (rule.Check == diag.Off || rule.Check < rule.Validate) {
			t.Errorf("%s: check must be at least as strict as validate", rule.ID)
		}
		if rule.Basis == "" || rule.Summary == "" || strings.HasSuffix(rule.Summary, ".") || rule.Explanation == "" || len(rule.Failing) == 0 || len(rule.Passing) == 0 {
			t.Errorf("%s: needs a basis, a summary without a full stop, an explanation and both examples", rule.ID)
		}
	}
}
