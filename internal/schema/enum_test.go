package schema

import (
	"fmt"
	"strings"
	"testing"

	"neuralis/internal/document"
)

func TestALongEnumJudgesAsAShortOne(t *testing.T) {
	const values = `"a", 0, 1.0, null, {"x": 1, "y": [2]}`
	var padding strings.Builder
	for i := range shortEnum {
		fmt.Fprintf(&padding, `, "v%d"`, i)
	}
	short, long := document.ParseValue("", []byte(`{"enum": [`+values+`]}`)), document.ParseValue("", []byte(`{"enum": [`+values+padding.String()+`]}`))
	for _, value := range document.ParseValue("", []byte(`["a", "b", "0", -0, 1e0, 2, null, false, {"y": [2.0], "x": 1}, {"x": 1}]`)).Items() {
		want, got := New(short).Check(short, value), New(long).Check(long, value)
		if len(got) != len(want) || got != nil && !strings.HasPrefix(got[0].Message, `must be one of ["a",0,1,null`) {
			t.Errorf("%s gives %v, want %v", document.Compact(value), got, want)
		}
	}
}
