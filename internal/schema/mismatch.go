package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

const maxMismatches = 10

// A Mismatch is one way in which a value fails a schema.
type Mismatch struct {
	Path    string // within the value, such as items[2].name; "" for the value itself
	Pointer string // the same as a JSON pointer, such as /items/2/name
	Place   diag.Place
	Message string // goes after the value's name: "must be a string, not 7"
}

// Describe words the mismatch. The value as a whole goes by the given name.
func (m Mismatch) Describe(whole string) string {
	if m.Path != "" {
		whole = diag.Quote(m.Path)
	}
	return whole + " " + m.Message
}

// A MismatchError refuses a value. Its text names the first mismatches, and the list has them all.
type MismatchError struct {
	Text       string
	Mismatches []Mismatch
}

func (e *MismatchError) Error() string { return e.Text }

// Admit is Check as a gate: it returns a *MismatchError, in which the value as a whole goes by the given name, or nil.
func (s *Schema) Admit(schema, value *document.Value, whole string) error {
	mismatches := s.checkAll(schema, value)
	if len(mismatches) == 0 {
		return nil
	}
	var faults []string
	for _, mismatch := range firstOf(mismatches) {
		faults = append(faults, mismatch.Describe(whole))
	}
	return &MismatchError{strings.Join(faults, "; "), mismatches}
}

func firstOf(mismatches []Mismatch) []Mismatch {
	return mismatches[:min(len(mismatches), maxMismatches)]
}

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// JoinPointer adds keys or indexes to a JSON pointer.
func JoinPointer(pointer string, tokens ...string) string {
	for _, token := range tokens {
		pointer += "/" + pointerEscaper.Replace(token)
	}
	return pointer
}

func explain(failure *jsonschema.ValidationError, root *document.Value) []Mismatch {
	mismatches := explainer{root, document.Index{}}.explain(failure)
	slices.SortFunc(mismatches, inOrder)
	return slices.Compact(mismatches)
}

// inOrder is needed because the validator goes through Go's maps, in no order.
func inOrder(a, b Mismatch) int {
	return cmp.Or(cmp.Compare(a.Place.Start, b.Place.Start), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Message, b.Message))
}

type explainer struct {
	root     *document.Value
	children document.Index
}

func (e explainer) explain(failure *jsonschema.ValidationError) []Mismatch {
	value, path := e.locate(failure.InstanceLocation)
	pointer := JoinPointer("", failure.InstanceLocation...)
	ofKeys := func(keys []string, message string) (mismatches []Mismatch) {
		for _, key := range keys {
			place := value.Place
			if member := e.children.Get(value, key); member != nil {
				place = member.KeyPlace
			}
			mismatches = append(mismatches, Mismatch{joinPath(path, key), JoinPointer(pointer, key), place, message})
		}
		return mismatches
	}
	switch k := failure.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.AllOf, *kind.Reference:
		var mismatches []Mismatch
		for _, cause := range failure.Causes {
			mismatches = append(mismatches, e.explain(cause)...)
		}
		return mismatches
	case *kind.Required:
		return ofKeys(k.Missing, "is required")
	case *kind.Dependency:
		return ofKeys(k.Missing, "is required along with "+diag.Quote(k.Prop))
	case *kind.AdditionalProperties:
		return ofKeys(k.Properties, "is not a known property")
	case *kind.PropertyNames:
		// The validator goes on writing to this location's memory, so only the key can be relied on.
		return []Mismatch{{"", "", e.root.Place, "must not use " + diag.Quote(k.Property) + " as a key"}}
	case *kind.OneOf:
		if len(k.Subschemas) > 0 {
			return []Mismatch{{path, pointer, value.Place, "must fit exactly one of its forms, and fits several"}}
		}
		return []Mismatch{{path, pointer, value.Place, e.noChoice(failure, path)}}
	case *kind.AnyOf:
		return []Mismatch{{path, pointer, value.Place, e.noChoice(failure, path)}}
	default:
		return []Mismatch{{path, pointer, value.Place, word(k, value)}}
	}
}

func (e explainer) noChoice(failure *jsonschema.ValidationError, path string) string {
	var reasons []string
	for _, cause := range failure.Causes[:min(len(failure.Causes), 4)] {
		first := slices.MinFunc(e.explain(cause), inOrder)
		if first.Path == path {
			first.Path = ""
		}
		reasons = append(reasons, diag.Shorten(first.Describe("it"), 200))
	}
	return "fits none of its forms: " + strings.Join(slices.Compact(reasons), "; or ")
}

func (e explainer) locate(tokens []string) (value *document.Value, path string) {
	value = e.root
	for _, token := range tokens {
		child := e.children.Get(value, token)
		switch {
		case child == nil:
			return value, path
		case value.Kind == document.Array:
			path += "[" + token + "]"
		default:
			path = joinPath(path, token)
		}
		value = child
	}
	return value, path
}

func joinPath(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}

func word(failure jsonschema.ErrorKind, value *document.Value) string {
	mustBe := func(wanted string) string { return "must be " + wanted + ", not " + value.Describe() }
	mustHave := func(bound string, want, got int, unit string) string {
		return fmt.Sprintf("must have %s %s, not %d", bound, diag.Count(want, unit), got)
	}
	switch k := failure.(type) {
	case *kind.Type:
		return mustBe(wordTypes(k.Want))
	case *kind.Enum:
		return mustBe("one of " + show(k.Want))
	case *kind.Format: // which stands for a long enum
		return mustBe(k.Err.Error())
	case *kind.Const:
		return mustBe(show(k.Want))
	case *kind.Minimum:
		return mustBe("at least " + decimal(k.Want))
	case *kind.Maximum:
		return mustBe("at most " + decimal(k.Want))
	case *kind.ExclusiveMinimum:
		return mustBe("above " + decimal(k.Want))
	case *kind.ExclusiveMaximum:
		return mustBe("below " + decimal(k.Want))
	case *kind.MultipleOf:
		return mustBe("a multiple of " + decimal(k.Want))
	case *kind.MinLength:
		return mustHave("at least", k.Want, k.Got, "character")
	case *kind.MaxLength:
		return mustHave("at most", k.Want, k.Got, "character")
	case *kind.MinItems:
		return mustHave("at least", k.Want, k.Got, "item")
	case *kind.MaxItems:
		return mustHave("at most", k.Want, k.Got, "item")
	case *kind.AdditionalItems:
		return mustHave("at most", len(value.Children)-k.Count, len(value.Children), "item")
	case *kind.MinProperties:
		return mustHave("at least", k.Want, k.Got, "key")
	case *kind.MaxProperties:
		return mustHave("at most", k.Want, k.Got, "key")
	case *kind.Pattern:
		return "must match the pattern " + diag.Quote(k.Want) + ", and " + value.Describe() + " does not"
	case *kind.UniqueItems:
		return fmt.Sprintf("must not repeat an item, and items %d and %d are equal", k.Duplicates[0], k.Duplicates[1])
	case *kind.FalseSchema:
		return "is not allowed"
	case *kind.Not:
		return `must not match the schema under "not"`
	case *kind.RefCycle:
		return "could not be checked: the schema refers to itself without end"
	default:
		return "fails the schema's " + diag.Quote(strings.Join(failure.KeywordPath(), "/"))
	}
}

func wordTypes(types []string) string {
	var words []string
	for _, name := range types {
		switch name {
		case "integer", "array", "object":
			name = "an " + name
		case "boolean", "number", "string":
			name = "a " + name
		}
		words = append(words, name)
	}
	return strings.Join(words, " or ")
}

func decimal(number *big.Rat) string {
	float, _ := number.Float64()
	return show(float)
}

// show words a value as JSON, cut if it is long.
func show(value any) string { return diag.Printable(diag.Shorten(encode(value), 200)) }

// encode writes a value as JSON, with its keys sorted.
func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it came from JSON
	return strings.TrimSpace(text.String())
}
