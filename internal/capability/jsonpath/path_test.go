package jsonpath

import (
	"testing"

	"neuralis/internal/jsontree"
)

func TestFollow(t *testing.T) {
	root := jsontree.Parse("", []byte(`{"data": {"a b": 1, "x]": 2, "items": [{"id": 3}, {"id": 4}], "名前": 5}}`))
	for text, want := range map[string]string{
		`$.data['a b']`: "1", `$["data"]["x]"]`: "2", `$.data.items[0].id`: "3", `$.data.items[-1].id`: "4",
		`$.data.名前`: "5", `$.data.items[2]`: "null", `$.none.deeper`: "null",
	} {
		path, err := Parse(text)
		if got := jsontree.Compact(path.Follow(root)); err != nil || path.Open || got != want {
			t.Errorf("%s gives %s (%v), want %s", text, got, err, want)
		}
	}
}

func TestSelectorsOfManyValuesAreOpen(t *testing.T) {
	for _, text := range []string{`$.data[*].id`, `$..id`, `$..[0]`, `$.data.*`, `$.data[0:2]`, `$.data[?(@.tags[0] == ']')].id`} {
		if path, err := Parse(text); err != nil || !path.Open {
			t.Errorf("%s gives %+v, %v", text, path, err)
		}
	}
}

func TestFaults(t *testing.T) {
	for _, text := range []string{``, `data.id`, `$data`, `$.`, `$.a..`, `$.a[`, `$.a[]`, `$.a b`, `$.a]`, `$['a]`} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}
