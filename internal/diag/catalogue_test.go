package diag

import (
	"regexp"
	"strings"
	"testing"
)

func TestEveryRuleIsComplete(t *testing.T) {
	seen := map[string]bool{}
	for _, rule := range Rules() {
		if seen[rule.ID] || !regexp.MustCompile(`^[a-z]+/[a-z0-9]+(-[a-z0-9]+)*$`).MatchString(rule.ID) {
			t.Errorf("%s: the id is taken or malformed", rule.ID)
		}
		seen[rule.ID] = true
		if rule.Check == Off || rule.Check < rule.Validate {
			t.Errorf("%s: check must be at least as strict as validate", rule.ID)
		}
		if rule.Summary == "" || strings.HasSuffix(rule.Summary, ".") || rule.Explanation == "" || len(rule.Failing) == 0 || len(rule.Passing) == 0 {
			t.Errorf("%s: needs a summary without a full stop, an explanation and both examples", rule.ID)
		}
	}
}
