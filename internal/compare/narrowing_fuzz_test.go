package compare

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"neuralis/internal/document"
)

// `check --against` compares whatever JSON an earlier release holds, valid schema or not.
func FuzzCompareAnyJSON(f *testing.F) {
	f.Add(`{"type":"integer","minimum":1e400,"multipleOf":0.1}`, `{"enum":[1,"a"],"multipleOf":0,"maxLength":-1}`)
	f.Add(`{"$ref":"#","items":[{"pattern":"^a"}],"required":["a"]}`, `{"oneOf":[{"$ref":"#/not"},true],"not":{"if":{},"then":false}}`)
	f.Add(`{"patternProperties":{"(":{}},"dependencies":{"a":["b"]}}`, `{"properties":{"a":{"const":2}},"propertyNames":{"minLength":2},"minItems":3}`)
	f.Fuzz(func(t *testing.T, first, second string) {
		before, after := document.ParseValue("before", []byte(first)), document.ParseValue("after", []byte(second))
		if before == nil || after == nil {
			t.Skip()
		}
		if found := findNarrowings(before, document.ParseValue("", []byte(first))); found != nil {
			t.Fatalf("%s differs from itself: %s", first, summary(found))
		}
		for _, change := range findNarrowings(before, after) {
			if change.Message == "" || change.Place.Path() != "after" {
				t.Fatalf("%+v has no message, or no place in the new schema", change)
			}
		}
	})
}

func FuzzCompareMissesNoRefusal(f *testing.F) {
	f.Add(uint64(1), uint64(1))
	f.Fuzz(func(t *testing.T, seed, stream uint64) {
		g := generator{rand.New(rand.NewPCG(seed, stream))}
		root := g.root()
		before, _ := json.Marshal(root)
		g.edit(root)
		after, _ := json.Marshal(root)
		for _, pair := range [][2][]byte{{before, after}, {after, before}} {
			if findNarrowings(document.ParseValue("", pair[0]), document.ParseValue("", pair[1])) != nil {
				continue
			}
			old, current := validator(t, pair[0]), validator(t, pair[1])
			for range 100 {
				if arguments := (dict{"a": g.value(2)}); old.Validate(arguments) == nil && current.Validate(arguments) != nil {
					t.Fatalf("no change was found, yet %v passes only the first of\n%s\n%s", arguments, pair[0], pair[1])
				}
			}
		}
	})
}
