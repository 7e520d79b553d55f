package schema

import (
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"neuralis/internal/document"
)

// shortEnum is the most values that the validator is left to search one by one. A message shows no more than these.
const shortEnum = 100

// An enumError holds the first values of an enum that lacks the checked one.
type enumError struct{ first []any }

func (e enumError) Error() string { return "one of " + show(e.first) }

// enumValues returns what an "enum" lists, or a union of distinct constants, which is how an enum gets titles. Otherwise it returns nil.
func enumValues(keyword *document.Value) []*document.Value {
	if keyword.Key == "enum" {
		return keyword.Items()
	}
	constants := document.Each(keyword.Items(), "const")
	saysMore := func(branch *document.Value) bool {
		return len(branch.MembersExcept("const", "title", "description")) > 0
	}
	if len(constants) < len(keyword.Items()) || slices.ContainsFunc(keyword.Items(), saysMore) || document.Repeats(constants) != nil {
		return nil
	}
	return constants
}

// enumFormat returns a format that accepts what a long enum does, by one look-up. For any other keyword it returns nil.
func (s *Schema) enumFormat(enum *document.Value) *jsonschema.Format {
	if s.enums[enum] != nil || len(enum.Items()) <= shortEnum {
		return s.enums[enum]
	}
	values := plain(document.NewArray(enumValues(enum)...)).([]any)
	if len(values) == 0 {
		return nil
	}
	listed := make(map[string]bool, len(values))
	for _, value := range values {
		listed[encode(value)] = true
	}
	s.enums[enum] = &jsonschema.Format{Name: "enum" + strconv.Itoa(len(s.enums)), Validate: func(value any) error {
		if listed[encode(value)] {
			return nil
		}
		return enumError{values[:shortEnum]}
	}}
	return s.enums[enum]
}
