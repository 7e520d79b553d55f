package sandbox

import (
	"strings"
	"testing"
)

func TestANumberThatJavaScriptWouldChangeIsRefused(t *testing.T) {
	for payload, want := range map[string]string{
		`{"id": 1234567890123456789}`:            `"id" in the input is 1234567890123456789, which JavaScript would read as 1234567890123456800`,
		`{"a": [1, {"b": -9007199254740993.0}]}`: `"a[1].b" in the input is -9007199254740993.0`,
		`1.234567890123456789e18`:                "the input is 1.2345",
		`[1e999]`:                                "infinite",

		`[0.1, 1e21, 1E+23, 9007199254740992, 1000000000000000000000, 1.7976931348623157e308, 6.0221407599999999e+23]`: "",
		`[0.10000000000000001, 3.14159265358979323846, 1e-999, "1234567890123456789", {"1e999": 0}]`:                   "",
	} {
		if err := checkJSON("the input", []byte(payload)); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", payload, err)
		}
	}
}
