package schema

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// A schema can be written to take for ever, by a pattern that backtracks or by references that fan out.
const (
	patternTimeLimit = time.Second
	checkTimeLimit   = 3 * time.Second
	// timePerByte is added to both, so that a long text is not refused for its length alone.
	timePerByte = 2 * time.Microsecond
	// maxBacktracking is in 8-byte slots. A repeated group takes a few for each repetition.
	maxBacktracking = 32 << 20
	// maxCompiled is how many schemas one check may involve. The validator compiles them in quadratic time.
	maxCompiled = 50_000
)

// outOfTime is the panic that stops the validator, which has no other way out. Check recovers it.
type outOfTime struct{ culprit string }

// Check holds a value to a schema within the document, and gives its first mismatches, in the value's order.
// As in AJV, the keywords beside a $ref count too. "format" is an annotation, and refuses nothing.
func (s *Schema) Check(schema, value *document.Value) []Mismatch {
	return firstOf(s.checkAll(schema, value))
}

func (s *Schema) checkAll(schema, value *document.Value) (mismatches []Mismatch) {
	s.checking.Lock()
	defer s.checking.Unlock()
	unchecked := func(reason string) []Mismatch {
		return []Mismatch{{Place: value.Place, Message: uncheckedPrefix + reason}}
	}
	defer func() {
		if cause := recover(); cause != nil {
			late, ok := cause.(outOfTime)
			if !ok {
				panic(cause)
			}
			mismatches = unchecked(late.culprit + " takes too long")
		}
	}()
	s.deadline = time.Now().Add(checkTimeLimit + timePerByte*time.Duration(value.Place.End-value.Place.Start))
	compiled, err := s.compile(schema)
	if err != nil {
		return unchecked(err.Error())
	}
	if failure, failed := errors.AsType[*jsonschema.ValidationError](compiled.Validate(plain(value))); failed {
		return explain(failure, value)
	}
	return nil
}

const uncheckedPrefix = "could not be checked: "

// Unchecked reports whether the value may be sound after all: the schema is not, or takes too long.
func (m Mismatch) Unchecked() bool {
	return strings.HasPrefix(m.Message, uncheckedPrefix)
}

// Compiled is how many schemas the calls of Check have compiled so far, as a measure of their cost.
func (s *Schema) Compiled() int {
	s.checking.Lock()
	defer s.checking.Unlock()
	return s.copied
}

func (s *Schema) compile(schema *document.Value) (*jsonschema.Schema, error) {
	if compiled := s.compiled[schema]; compiled != nil {
		return compiled, nil
	}
	standalone, enums, err := s.standalone(schema)
	if err != nil {
		return nil, err
	}
	const address = "urn:schema"
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft7)
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	compiler.UseRegexpEngine(func(pattern string) (jsonschema.Regexp, error) {
		expression, err := compilePattern(pattern)
		return timedPattern{expression, s}, err
	})
	compiler.RegisterFormat(&jsonschema.Format{Name: clockFormat, Validate: func(any) error {
		s.keepTime()
		return nil
	}})
	for _, enum := range enums {
		compiler.RegisterFormat(enum)
	}
	if err := compiler.AddResource(address, standalone); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(address)
	if err != nil {
		return nil, errors.New("the schema is not valid draft-07")
	}
	s.compiled[schema] = compiled
	return compiled, nil
}

func (s *Schema) keepTime() {
	if time.Now().After(s.deadline) {
		panic(outOfTime{"the schema"})
	}
}

func compilePattern(pattern string) (*regexp2.Regexp, error) {
	return regexp2.Compile(pattern, regexp2.ECMAScript|regexp2.Unicode, regexp2.OptionMaxBacktrackingStackSize(maxBacktracking))
}

type timedPattern struct {
	*regexp2.Regexp
	schema *Schema
}

func (p timedPattern) MatchString(text string) bool {
	p.schema.keepTime()
	p.MatchTimeout = patternTimeLimit + timePerByte*time.Duration(len(text))
	matched, err := p.Regexp.MatchString(text)
	if err != nil {
		panic(outOfTime{"the pattern " + diag.Quote(p.String())})
	}
	return matched
}

// clockFormat is put on each reference, so that the validator looks at the clock as it follows one.
const clockFormat = "clock"

// standalone copies a schema for the validator, with all that it refers to under numbered definitions.
func (s *Schema) standalone(schema *document.Value) (copied any, enums []*jsonschema.Format, err error) {
	c := copier{Schema: s, numbers: map[*document.Value]int{}}
	before := s.copied
	root, definitions := c.copy(schema), map[string]any{}
	for len(definitions) < len(c.wanted) { // copying one may add more
		next := len(definitions)
		definitions[strconv.Itoa(next)] = c.copy(c.wanted[next])
	}
	if s.copied-before > maxCompiled {
		return nil, nil, fmt.Errorf("the schema has more than %d subschemas", maxCompiled)
	}
	return map[string]any{"allOf": []any{root}, "definitions": definitions}, c.enums, c.err
}

type copier struct {
	*Schema
	wanted  []*document.Value
	numbers map[*document.Value]int // of each in wanted
	enums   []*jsonschema.Format    // that stand for long enums
	err     error
}

func (c *copier) copy(schema *document.Value) any {
	if c.copied++; !schema.Is(document.Object) {
		return plain(schema)
	}
	EachPattern(schema, func(pattern string, _ diag.Place) {
		if _, fault := ParsePattern(pattern); fault != nil {
			c.err = fmt.Errorf("the schema's pattern %s is not valid: %s", diag.Quote(pattern), fault.Message)
		}
	})
	copied := map[string]any{}
	for _, keyword := range schema.Children {
		switch keyword.Key {
		case "$ref", "$id", "$schema", "$defs", "definitions", "format", "contentEncoding", "contentMediaType":
		case "enum", "anyOf", "oneOf":
			if enum := c.enumFormat(keyword); enum != nil && copied["format"] == nil {
				copied["format"], c.enums = enum.Name, append(c.enums, enum)
				break
			}
			fallthrough
		default:
			copied[keyword.Key] = c.copyKeyword(keyword)
		}
	}
	if allowed := AllowedTypes(schema); len(allowed) > len(Types(schema)) {
		var types []any
		for _, name := range allowed {
			types = append(types, name)
		}
		copied["type"] = types
	}
	if schema.Get("$ref") == nil {
		return copied
	}
	return map[string]any{"format": clockFormat, "allOf": []any{map[string]any{"$ref": c.address(schema)}, copied}}
}

func (c *copier) copyKeyword(keyword *document.Value) any {
	children := subschemas(keyword)
	switch {
	case len(children) == 0:
		return plain(keyword)
	case children[0] == keyword:
		return c.copy(keyword)
	default:
		return document.ConvertChildren(keyword, c.copy)
	}
}

func (c *copier) address(referrer *document.Value) string {
	to := c.targets[referrer]
	switch _, numbered := c.numbers[to.schema]; {
	case errors.Is(to.err, errMetaschema):
		return Draft07
	case to.schema == nil:
		c.err = fmt.Errorf("the schema's $ref %s leads to nothing in its file", referrer.Get("$ref").Describe())
	case !numbered:
		c.numbers[to.schema] = len(c.wanted)
		c.wanted = append(c.wanted, to.schema)
	}
	return "#/definitions/" + strconv.Itoa(c.numbers[to.schema])
}

// plain converts a value with its numbers as JavaScript has them. Kept exact, 1e999999999 would fill the memory.
func plain(value *document.Value) any {
	if number, ok := value.Float(); ok {
		return cmp.Or(max(-math.MaxFloat64, min(number, math.MaxFloat64)), 0) // -0 is 0
	}
	if value.Is(document.Array) || value.Is(document.Object) {
		return document.ConvertChildren(value, plain)
	}
	return value.Any()
}
