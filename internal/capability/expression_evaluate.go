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
	value, err := e.root.evaluate(scope)
	return err == nil && truthy(value), err
}

type node interface {
	evaluate(ExpressionScope) (*document.Value, error)
}

type (
	literal  struct{ value *document.Value }
	name     []string
	list     []node
	negation struct{ operand node }
	// A junction stops at the first term whose truth is decidedBy: true for "or", false for "and".
	junction struct {
		decidedBy bool
		terms     []node
	}
	// A comparison is a chain: 1 < x < 9 has three operands.
	comparison struct {
		operands  []node
		operators []string
	}
)

func (l literal) evaluate(ExpressionScope) (*document.Value, error) { return l.value, nil }

func (n name) evaluate(scope ExpressionScope) (*document.Value, error) { return scope(n), nil }

func (l list) evaluate(scope ExpressionScope) (*document.Value, error) {
	items := document.NewArray()
	for _, item := range l {
		value, err := item.evaluate(scope)
		if err != nil {
			return nil, err
		}
		items.Children = append(items.Children, cmp.Or(value, &document.Value{}))
	}
	return items, nil
}

func (n negation) evaluate(scope ExpressionScope) (*document.Value, error) {
	value, err := n.operand.evaluate(scope)
	return document.NewBool(!truthy(value)), err
}

func (j junction) evaluate(scope ExpressionScope) (value *document.Value, err error) {
	for _, term := range j.terms {
		if value, err = term.evaluate(scope); err != nil || truthy(value) == j.decidedBy {
			break
		}
	}
	return value, err
}

func (c comparison) evaluate(scope ExpressionScope) (*document.Value, error) {
	left, err := c.operands[0].evaluate(scope)
	if err != nil {
		return nil, err
	}
	for i, operator := range c.operators {
		right, err := c.operands[i+1].evaluate(scope)
		if err != nil {
			return nil, err
		}
		if holds, err := compare(left, operator, right); err != nil || !holds {
			return document.NewBool(false), err
		}
		left = right
	}
	return document.NewBool(true), nil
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
