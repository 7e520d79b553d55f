package kernel

import (
	"math"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// A shape reports, under one rule, values that do not look as they should.
// A missing value is no fault, except to need. Its methods report whether the value is there and sound.
type shape struct {
	rule     *diag.Rule
	findings *diag.List
}

func (r *reader) under(rule *diag.Rule) shape {
	return shape{rule, &r.findings}
}

func (s shape) fault(place diag.Place, hint, format string, args ...any) {
	s.findings.Add(s.rule.At(place, format, args...).WithHint("%s", hint))
}

// nameOf stands for a value in a message.
func nameOf(value *document.Value) string {
	if value.KeyPlace.Source == nil {
		return "this"
	}
	return diag.Quote(value.Key)
}

func (s shape) is(value *document.Value, kind document.Kind) bool {
	return value.Is(kind) || value != nil && value.Expect(kind, nameOf(value), s.rule, s.findings)
}

// fields checks the kind of several members.
func (s shape) fields(object *document.Value, kind document.Kind, keys ...string) {
	for _, key := range keys {
		s.is(object.Get(key), kind)
	}
}

// object gives the value if it is an object, and nil if not.
func (s shape) object(value *document.Value) *document.Value {
	if !s.is(value, document.Object) {
		return nil
	}
	return value
}

// items gives the items of an array that are of the kind.
func (s shape) items(array *document.Value, kind document.Kind) []*document.Value {
	var sound []*document.Value
	s.is(array, document.Array)
	for _, item := range array.Items() {
		if item.Is(kind) || item.Expect(kind, "each item of "+nameOf(array), s.rule, s.findings) {
			sound = append(sound, item)
		}
	}
	return sound
}

// need gives a member that an object must have. The example shows its value.
func (s shape) need(object *document.Value, key, example string) *document.Value {
	member := object.Get(key)
	if member == nil && object.Is(document.Object) {
		hint := `add "` + key + `": ` + example
		if misspelt := diag.Nearest(key, object.Keys(), 1); misspelt != nil && len(key) > 3 {
			hint += " (is " + diag.Quote(misspelt[0]) + " meant for it?)"
		}
		s.fault(object.Opening(), hint, "%q is missing", key)
	}
	return member
}

// text checks for a string that is not blank.
func (s shape) text(value *document.Value) bool {
	if s.is(value, document.String) && strings.TrimSpace(value.Text) == "" {
		s.fault(value.Place, "fill it in", "%s is empty", nameOf(value))
	}
	return strings.TrimSpace(value.Str()) != ""
}

func (s shape) oneOf(value *document.Value, choices ...string) bool {
	known := slices.Contains(choices, value.Str())
	if value != nil && !known {
		s.fault(value.Place, diag.DidYouMean(value.Str(), choices)+"use "+diag.OneOf(choices), "%s cannot be %s", nameOf(value), value.Describe())
	}
	return known
}

func (s shape) positiveInteger(value *document.Value) {
	if number, _ := value.Float(); value != nil && (number < 1 || number != math.Trunc(number)) {
		s.fault(value.Place, "write 1 or more, without quotes or a fraction", "%s must be a positive whole number, not %s", nameOf(value), value.Describe())
	}
}

// distinct reports the strings that repeat an earlier one. What words them.
func (s shape) distinct(values []*document.Value, what string) {
	seen := map[string]bool{}
	for _, value := range values {
		if text := value.Str(); text != "" && seen[text] {
			s.fault(value.Place, "keep one of the two, or rename it", "duplicate %s %s", what, value.Describe())
		}
		seen[value.Str()] = true
	}
}

// closed reports the keys of an object that are not known.
func (s shape) closed(object *document.Value, known ...string) {
	for _, member := range object.MembersExcept(known...) {
		s.unknownKey(member, known)
	}
}

func (s shape) unknownKey(member *document.Value, known []string) {
	s.fault(member.KeyPlace, diag.DidYouMean(member.Key, known)+"a key here is "+diag.OneOf(known), "unknown key %s", nameOf(member))
}

// each gives one member of each object, where it has it.
func each(objects []*document.Value, key string) []*document.Value {
	var members []*document.Value
	for _, object := range objects {
		if member := object.Get(key); member != nil {
			members = append(members, member)
		}
	}
	return members
}
