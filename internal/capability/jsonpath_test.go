package capability

import (
	"testing"

	"neuralis/internal/document"
)

func TestFollow(t *testing.T) {
	root := document.ParseValue("", []byte(`{"data": {"a b": 1, "x]": 2, "items": [{"id": 3}, {"id": 4}], "名前": 5, "case-id": {"@type": 6}, "it's.so": 7}}`))
	for text, want := range map[string]string{
		`$.data['a b']`: "1", `$["data"]["x]"]`: "2", `$.data.items[0].id`: "3", `$.data.items[-1].id`: "4",
		`$.data.case-id.@type`: "6", `$.data['it\'s.so']`: "7", `$.data['\u540d前']`: "5",
		`$.data.名前`: "5", `$.data.items[2]`: "null", `$.none.deeper`: "null",
	} {
		path, err := ParseJSONPath(text)
		if got := document.Compact(path.Follow(root)); err != nil || path.Open || got != want {
			t.Errorf("%s gives %s (%v), want %s", text, got, err, want)
		}
	}
}

func TestSelectorsOfManyValuesAreOpen(t *testing.T) {
	for _, text := range []string{`$.data[*].id`, `$..id`, `$..[0]`, `$..case-id`, `$.a-b[?@.n > 1.5]`, `$.data.*`, `$.data[0:2]`, `$.data[?(@.tags[0] == ']')].id`} {
		if path, err := ParseJSONPath(text); err != nil || !path.Open {
			t.Errorf("%s gives %+v, %v", text, path, err)
		}
	}
}

func TestFaults(t *testing.T) {
	for _, text := range []string{``, `data.id`, `$data`, `$.`, `$.a..`, `$.a[`, `$.a[]`, `$.a b`, `$.a]`, `$['a]`, `$.a[b c]`, `$.a[?(@.b ==]`, `$.a.length()`} {
		if _, err := ParseJSONPath(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}
