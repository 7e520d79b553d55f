package schema

import (
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"neuralis/internal/document"
)

// shortEnum is the most values that the validator is left to search one by one. A message shows no more than these.
const shortEnum = 100

// An enumError holds the first values of an enum that lacks the checked one.
type enumError struct{ first []any }

func (e enumError) Error() string { return "one of " + show(e.first) }

// enumFormat returns a format that accepts what a long enum does, by one look-up.
func (s *Schema) enumFormat(enum *document.Value) *jsonschema.Format {
	if s.enums[enum] != nil {
		return s.enums[enum]
	}
	values := plain(enum).([]any)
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
