package schema

import (
	"fmt"
	"strings"
	"testing"

	"neuralis/internal/document"
)

func TestALongUnionOfConstants(t *testing.T) {
	var branches strings.Builder
	for i := range shortEnum {
		fmt.Fprintf(&branches, `{"const": %d, "title": "T"}, `, i)
	}
	for last, acceptsSeven := range map[string]bool{`{"const": "a"}`: true, `{"const": 7}`: false, `{"minimum": 7}`: false, `true`: false} {
		root := document.ParseValue("", []byte(`{"oneOf": [`+branches.String()+last+`]}`))
		if got := New(root).Check(root, document.NewNumber("7")); (got == nil) != acceptsSeven {
			t.Errorf("with %s, 7 gives %v", last, got)
		}
	}
}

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
