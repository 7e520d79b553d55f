package document

import (
	"math"
	"slices"
	"strings"

	"neuralis/internal/diag"
)

// A Shape reads the members of a document by type, and reports those of the wrong form under one rule.
// Only Need and NeedText report a missing value. A method that returns a bool says whether the value is present and valid.
type Shape struct {
	Rule     *diag.Rule
	Findings *diag.List

	// NullIsMissing makes the methods that take a key treat a null member as a missing one.
	NullIsMissing bool
	// MarkWholeObject reports a missing member at its whole object, instead of at the opening brace.
	MarkWholeObject bool
}

// Under returns the Shape that adds findings of the rule to a list.
func Under(rule *diag.Rule, findings *diag.List) Shape {
	return Shape{Rule: rule, Findings: findings}
}

// Fault adds a finding.
func (s Shape) Fault(place diag.Place, hint, format string, args ...any) {
	s.Findings.Add(s.Rule.At(place, format, args...).WithHint("%s", hint))
}

// Label names a value in a message: its quoted key, or "this" if it has none.
func Label(value *Value) string {
	if value.Key == "" && value.KeyPlace.Source == nil {
		return "this"
	}
	return diag.Quote(value.Key)
}

var howToWrite = [...]string{
	Null:   "null",
	Bool:   "true or false, without quotes",
	Number: "a number, without quotes",
	String: "text in double quotes",
	Array:  "a list, as [...]",
	Object: "keys and values, as {...}",
}

// Expect checks the kind of a value, which the message calls name.
func (s Shape) Expect(value *Value, kind Kind, name string) bool {
	if value != nil && value.Kind != kind {
		s.Fault(value.Place, "write "+howToWrite[kind], "%s must be %s, not %s", name, kind, value.Describe())
	}
	return value.Is(kind)
}

// Is checks the kind of a value, which the message calls by its key.
func (s Shape) Is(value *Value, kind Kind) bool {
	return value.Is(kind) || value != nil && s.Expect(value, kind, Label(value))
}

func (s Shape) get(object *Value, key string) *Value {
	member := object.Get(key)
	if s.NullIsMissing && member.Is(Null) {
		return nil
	}
	return member
}

// Member returns an object's member if it is of the kind, and nil if not.
func (s Shape) Member(object *Value, key string, kind Kind) *Value {
	if member := s.get(object, key); s.Is(member, kind) {
		return member
	}
	return nil
}

// Fields checks the kind of several members.
func (s Shape) Fields(object *Value, kind Kind, keys ...string) {
	for _, key := range keys {
		s.Member(object, key, kind)
	}
}

// Object returns the value if it is an object, and nil if not.
func (s Shape) Object(value *Value) *Value {
	if !s.Is(value, Object) {
		return nil
	}
	return value
}

// Items returns the items of an array that are of the kind, and reports the rest.
func (s Shape) Items(array *Value, kind Kind) []*Value {
	var valid []*Value
	s.Is(array, Array)
	for _, item := range array.Items() {
		if item.Is(kind) || s.Expect(item, kind, "each item of "+Label(array)) {
			valid = append(valid, item)
		}
	}
	return valid
}

// Need returns a member that an object must have. The hint shows example, which is JSON, as its value.
func (s Shape) Need(object *Value, key, example string) *Value {
	member := s.get(object, key)
	if member != nil || !object.Is(Object) {
		return member
	}
	place := object.Place
	if !s.MarkWholeObject {
		place = object.Opening()
	}
	finding := s.Rule.At(place, "%q is missing", key).WithHint(`add "%s": %s`, key, example)
	if near := diag.Nearest(key, object.Keys(), 1); near != nil && near[0] != key && len(key) > 3 {
		written := diag.Quote(near[0])
		finding = finding.WithHint("%s (is %s meant for it?)", finding.Hint, written).WithSuggestion(diag.Suggestion{
			Title: "Change " + written + " to " + diag.Quote(key), Edits: object.Get(near[0]).KeyPlace.ReplaceWord(near[0], key),
		})
	}
	s.Findings.Add(finding)
	return nil
}

// NeedText returns a member that must be a string and not blank, or nil if it is not.
func (s Shape) NeedText(object *Value, key string) *Value {
	if member := s.Need(object, key, `"..."`); s.Text(member) {
		return member
	}
	return nil
}

// Text checks for a string that is not blank.
func (s Shape) Text(value *Value) bool {
	if s.Is(value, String) && strings.TrimSpace(value.Text) == "" {
		s.Fault(value.Place, "fill it in", "%s is empty", Label(value))
	}
	return strings.TrimSpace(value.Str()) != ""
}

// OneOf checks for a string among the choices.
func (s Shape) OneOf(value *Value, choices ...string) bool {
	known := slices.Contains(choices, value.Str())
	if value != nil && !known {
		s.Findings.Add(s.Rule.At(value.Place, "%s cannot be %s", Label(value), value.Describe()).
			WithHint("use %s", diag.OneOf(choices)).SuggestNearest(value.Str(), choices))
	}
	return known
}

// PositiveInteger checks for a whole number of 1 or more.
func (s Shape) PositiveInteger(value *Value) {
	if number, _ := value.Float(); value != nil && (number < 1 || number != math.Trunc(number)) {
		s.Fault(value.Place, "write 1 or more, without quotes or a fraction",
			"%s must be a positive whole number, not %s", Label(value), value.Describe())
	}
}

// Distinct reports each string that repeats an earlier one. The message calls it a duplicate noun.
func (s Shape) Distinct(values []*Value, noun string) {
	seen := map[string]bool{}
	for _, value := range values {
		if text := value.Str(); text != "" && seen[text] {
			s.Fault(value.Place, "keep one of the two, or rename it", "duplicate %s %s", noun, value.Describe())
		}
		seen[value.Str()] = true
	}
}

// Closed reports the keys of an object that are not known.
func (s Shape) Closed(object *Value, known ...string) {
	for _, member := range object.MembersExcept(known...) {
		s.UnknownKey(member, known)
	}
}

// UnknownKey reports one member's key, and lists the known ones.
func (s Shape) UnknownKey(member *Value, known []string) {
	s.Findings.Add(WithKnownKeys(s.Rule.At(member.KeyPlace, "unknown key %s", Label(member)), member.Key, known))
}

// WithKnownKeys gives a finding on an unknown key its hint and its suggestion.
func WithKnownKeys(finding diag.Finding, key string, known []string) diag.Finding {
	return finding.WithHint("a key here is %s", diag.OneOf(known)).SuggestNearest(key, known)
}
