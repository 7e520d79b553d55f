package capability

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/document"
)

// An ExpressionScope gives the value of a dotted name. A nil value reads as null.
type ExpressionScope func(parts []string) *document.Value

// Holds reports whether the expression is true. False, null, zero and whatever is empty count as false.
// Values that cannot be compared are an error, so that a check fails closed even under a "not".
func (e *Expression) Holds(scope ExpressionScope) (bool, error) {
	run := &evaluation{scope: scope}
	holds := truthy(e.root(run))
	return holds && run.err == nil, run.err
}

// An evaluation keeps its first error, after which no value counts.
type evaluation struct {
	scope ExpressionScope
	err   error
}

// A node computes one part of an expression.
type node func(*evaluation) *document.Value

func literal(value *document.Value) node {
	return func(*evaluation) *document.Value { return value }
}

func list(items []node) node {
	return func(e *evaluation) *document.Value {
		return document.NewArray(mapped(items, func(item node) *document.Value { return cmp.Or(item(e), &document.Value{}) })...)
	}
}

// A junction stops at the first term whose truth is decidedBy: true for "or", false for "and".
func junction(decidedBy bool, terms []node) node {
	return func(e *evaluation) (value *document.Value) {
		for _, term := range terms {
			if value = term(e); truthy(value) == decidedBy {
				break
			}
		}
		return value
	}
}

// A comparison is a chain: 1 < x < 9 has three operands.
func comparison(operands []node, operators []string) node {
	return func(e *evaluation) *document.Value {
		left := operands[0](e)
		for i, operator := range operators {
			right := operands[i+1](e)
			holds, err := compare(left, operator, right)
			if e.err = cmp.Or(e.err, err); e.err != nil || !holds {
				return document.NewBool(false)
			}
			left = right
		}
		return document.NewBool(true)
	}
}

func compare(left *document.Value, operator string, right *document.Value) (bool, error) {
	switch operator {
	case "==", "!=":
		return document.Equal(left, right) == (operator == "=="), nil
	case "in", "not in":
		found, err := contains(right, left)
		return found == (operator == "in"), err
	}
	var order int
	switch {
	case left.Is(document.Number) && right.Is(document.Number):
		a, _ := left.Float()
		b, _ := right.Float()
		order = cmp.Compare(a, b)
	case left.Is(document.String) && right.Is(document.String):
		order = cmp.Compare(left.Text, right.Text)
	default:
		return false, fmt.Errorf("%s cannot compare %s with %s", operator, describe(left), describe(right))
	}
	if order == 0 {
		return strings.HasSuffix(operator, "="), nil
	}
	return (order < 0) == (operator[0] == '<'), nil
}

func contains(whole, part *document.Value) (bool, error) {
	switch {
	case whole.Is(document.Array):
		return slices.ContainsFunc(whole.Children, func(item *document.Value) bool { return document.Equal(item, part) }), nil
	case whole.Is(document.Object) && part.Is(document.String):
		return whole.Get(part.Text) != nil, nil
	case whole.Is(document.String) && part.Is(document.String):
		return strings.Contains(whole.Text, part.Text), nil
	}
	return false, fmt.Errorf("cannot look for %s in %s", describe(part), describe(whole))
}

func describe(value *document.Value) string {
	if value == nil {
		return "a missing value"
	}
	return value.Describe()
}

func truthy(value *document.Value) bool {
	if number, ok := value.Float(); ok {
		return number != 0
	}
	return value.IsTrue() || value.Str() != "" || len(value.Items())+len(value.Members()) > 0
}
