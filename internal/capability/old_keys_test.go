package capability

import (
	"testing"

	"neuralis/internal/document"
)

func TestOldKeysAreRead(t *testing.T) {
	t.Parallel()
	m := Manifest{document.ParseValue("", []byte(`{
		"constraints": {"checks": ["a > 1"]},
		"testing": {
			"tools": [{"tool": "find", "variants": [{"id": "found", "output": 7}]}],
			"implementation_tests": [{"id": "adds", "fixtures": [{}]}]
		}
	}`))}
	if checks := m.Checks(); len(checks) != 1 || checks[0].Expression.Str() != "a > 1" {
		t.Errorf("the checks are %v", checks)
	}
	if got := response(FindEntry(m.Mocks("find").Get("variants"), "found")).Describe(); got != "7" {
		t.Errorf("the response is %s", got)
	}
	if test := m.ImplementationTests()[0]; test.Name != "adds" || len(test.Dependencies().Items()) != 1 {
		t.Errorf("the test is %+v", test)
	}
}
