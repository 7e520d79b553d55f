package schema

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

const (
	// A schema can be written to take for ever, by a pattern that backtracks or by references that fan out.
	patternTimeLimit = time.Second
	checkTimeLimit   = 5 * time.Second
	maxCheckDepth    = 10_000
	maxMismatches    = 10
)

// A Mismatch is one way in which a value fails a schema.
type Mismatch struct {
	Path    string // within the value, such as items[2].name; "" for the value itself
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

// Check holds a value to a schema within the document, and gives its first mismatches.
// As in AJV, the keywords beside a $ref count too. "format" is an annotation, and refuses nothing.
func (s *Schema) Check(schema, value *document.Value) []Mismatch {
	m := matcher{Schema: s, limit: maxMismatches, deadline: time.Now().Add(checkTimeLimit)}
	m.check(schema, value)
	if m.gaveUp != nil {
		return []Mismatch{*m.gaveUp}
	}
	return m.mismatches
}

type matcher struct {
	*Schema
	mismatches []Mismatch
	limit      int
	path       []step
	indexes    map[*document.Value]map[string]*document.Value // of "properties" and "enum"

	depth, visits int
	deadline      time.Time
	gaveUp        *Mismatch // then no verdict stands, not even under "not"
}

// A step is a key, or an index if that is not negative.
type step struct {
	key   string
	index int
}

func (m *matcher) mismatch(place diag.Place, format string, args ...any) Mismatch {
	var path strings.Builder
	for i, step := range m.path {
		switch {
		case step.index >= 0:
			path.WriteString("[" + strconv.Itoa(step.index) + "]")
		case i > 0:
			path.WriteString("." + step.key)
		default:
			path.WriteString(step.key)
		}
	}
	return Mismatch{Path: path.String(), Place: place, Message: fmt.Sprintf(format, args...)}
}

func (m *matcher) done() bool {
	return m.gaveUp != nil || len(m.mismatches) >= m.limit
}

func (m *matcher) fail(place diag.Place, format string, args ...any) {
	if !m.done() {
		m.mismatches = append(m.mismatches, m.mismatch(place, format, args...))
	}
}

func (m *matcher) giveUp(place diag.Place, reason string) {
	if m.gaveUp == nil {
		m.gaveUp = new(m.mismatch(place, "could not be checked: %s", reason))
	}
}

// try gives the first mismatch of a value, without recording it.
func (m *matcher) try(schema, value *document.Value) *Mismatch {
	kept, limit := m.mismatches, m.limit
	m.mismatches, m.limit = nil, 1
	m.check(schema, value)
	found := m.mismatches
	m.mismatches, m.limit = kept, limit
	if len(found) == 0 {
		return nil
	}
	return &found[0]
}

func (m *matcher) checkAt(at step, schema, value *document.Value) {
	m.path = append(m.path, at)
	m.check(schema, value)
	m.path = m.path[:len(m.path)-1]
}

func (m *matcher) check(schema, value *document.Value) {
	if m.visits++; m.visits%1024 == 0 && time.Now().After(m.deadline) {
		m.giveUp(value.Place, "the schema takes too long")
	}
	switch {
	case m.done() || schema == nil:
		return
	case m.depth == maxCheckDepth:
		m.giveUp(value.Place, "the schema refers to itself without end")
		return
	case schema.Is(document.Bool) && !schema.IsTrue():
		m.fail(value.Place, "is not allowed")
		return
	case !m.checkType(schema, value):
		return
	}
	m.depth++
	for _, keyword := range schema.Members() {
		m.checkKeyword(schema, keyword, value)
	}
	switch value.Kind {
	case document.Number:
		m.checkNumber(schema, value)
	case document.String:
		m.checkString(schema, value)
	case document.Array:
		m.checkArray(schema, value)
	case document.Object:
		m.checkObject(schema, value)
	}
	m.depth--
}

// checkKeyword applies the keywords that hold for a value of any type.
func (m *matcher) checkKeyword(schema, keyword, value *document.Value) {
	switch keyword.Key {
	case "$ref":
		m.checkReference(m.targets[schema], keyword, value)
	case "const":
		if canonical(keyword) != canonical(value) {
			m.fail(value.Place, "must be %s, not %s", show(keyword), show(value))
		}
	case "enum":
		if m.index(keyword)[canonical(value)] == nil {
			m.fail(value.Place, "must be one of %s, not %s", show(keyword), show(value))
		}
	case "allOf":
		for _, part := range keyword.Items() {
			m.check(part, value)
		}
	case "anyOf", "oneOf":
		m.checkChoice(keyword, value)
	case "not":
		if m.try(keyword, value) == nil {
			m.fail(value.Place, "must not match %s", show(keyword))
		}
	case "if":
		if m.try(keyword, value) == nil {
			m.check(schema.Get("then"), value)
		} else {
			m.check(schema.Get("else"), value)
		}
	}
}

func (m *matcher) checkReference(to target, ref, value *document.Value) {
	switch {
	case errors.Is(to.err, errMetaschema):
		var findings diag.List
		meta := metaschema{&findings}
		meta.schema(value, "it")
		Walk(value, func(node *Node) { meta.keywords(node.Value) })
		for _, finding := range findings {
			m.fail(finding.Place, "must be a JSON Schema: %s", finding.Message)
		}
	case to.err != nil:
		m.giveUp(value.Place, fmt.Sprintf("its schema has the $ref %s, and %v", ref.Describe(), to.err))
	default:
		m.check(to.schema, value)
	}
}

func (m *matcher) checkChoice(keyword, value *document.Value) {
	var failures []*Mismatch
	for _, choice := range keyword.Items() {
		if failure := m.try(choice, value); failure != nil {
			failures = append(failures, failure)
		} else if keyword.Key == "anyOf" {
			return
		}
	}
	switch matches := len(keyword.Items()) - len(failures); {
	case matches > 1:
		m.fail(value.Place, "must fit exactly one of its %d forms, and fits %d", len(keyword.Items()), matches)
	case matches == 0:
		here := m.mismatch(value.Place, "").Path
		var reasons []string
		for _, failure := range failures[:min(len(failures), 4)] {
			if failure.Path == here {
				failure.Path = ""
			}
			reasons = append(reasons, diag.Shorten(failure.Describe("it"), 200))
		}
		m.fail(value.Place, "fits none of its forms: %s", strings.Join(slices.Compact(reasons), "; or "))
	}
}

// index gives an object's members by key, or an array's items by their canonical text.
func (m *matcher) index(container *document.Value) map[string]*document.Value {
	if container == nil || m.indexes[container] != nil {
		return m.indexes[container]
	}
	index := byKey(container)
	for _, item := range container.Items() {
		index[canonical(item)] = item
	}
	if m.indexes == nil {
		m.indexes = map[*document.Value]map[string]*document.Value{}
	}
	m.indexes[container] = index
	return index
}

func compilePattern(pattern string) (*regexp2.Regexp, error) {
	expression, err := regexp2.Compile(pattern, regexp2.ECMAScript|regexp2.Unicode)
	if err == nil {
		expression.MatchTimeout = patternTimeLimit
	}
	return expression, err
}

func (m *matcher) matches(pattern, text string, place diag.Place) bool {
	if m.gaveUp != nil {
		return false
	}
	known, _ := m.patterns.Load(pattern)
	expression, _ := known.(*regexp2.Regexp)
	if expression == nil {
		var err error
		if _, fault := ParsePattern(pattern); fault != nil {
			err = errors.New(fault.Message)
		} else {
			expression, err = compilePattern(pattern)
		}
		if err != nil {
			m.giveUp(place, fmt.Sprintf("its pattern %s is not valid: %v", diag.Quote(pattern), err))
			return false
		}
		m.patterns.Store(pattern, expression)
	}
	matched, err := expression.MatchString(text)
	if err != nil || time.Now().After(m.deadline) {
		m.giveUp(place, "its pattern "+diag.Quote(pattern)+" takes too long")
	}
	return matched
}

// show words a value as JSON, cut if it is long.
func show(value *document.Value) string {
	text, _ := value.MarshalJSON()
	return diag.Printable(diag.Shorten(string(text), 120))
}
