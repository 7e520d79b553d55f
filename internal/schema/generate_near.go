package schema

import (
	"iter"
	"math"
	"slices"
	"strconv"

	"neuralis/internal/document"
)

// Mix returns a copy of base in which one part, at any depth, is as in other: changed, added or absent.
// The schema may refuse it.
func (g *Generator) Mix(base, other *document.Value) *document.Value {
	mixed := document.Clone(other)
	switch {
	case base.Is(document.Object) && other.Is(document.Object) && len(base.Children)+len(other.Children) > 0:
		keys := slices.Concat(base.Keys(), other.Keys())
		key := keys[g.random.IntN(len(keys))]
		if mixed = document.Clone(base); other.Get(key) == nil {
			document.DeleteMember(mixed, key)
		} else {
			document.SetMember(mixed, key, g.Mix(base.Get(key), other.Get(key)))
		}
	case len(base.Items()) > 0 && len(other.Items()) > 0 && g.random.IntN(2) == 0:
		i := g.random.IntN(len(base.Children))
		mixed = withChild(base, i, g.Mix(base.Children[i], other.Children[0]))
	}
	return mixed
}

// Simpler yields values that are a step simpler than one, the largest steps first. A chain of such steps always ends.
// They share parts with the value, and its schema may refuse them.
func Simpler(value *document.Value) iter.Seq[*document.Value] {
	return func(yield func(*document.Value) bool) { simpler(value, yield) }
}

func simpler(value *document.Value, yield func(*document.Value) bool) (more bool) {
	switch value.Kind {
	case document.Bool:
		return value.IsFalse() || yield(document.NewBool(false))
	case document.Number:
		return simplerNumbers(value, yield)
	case document.String:
		for characters := range shorter([]rune(value.Text)) {
			if !yield(document.NewString(string(characters))) {
				return false
			}
		}
	default:
		for children := range shorter(value.Children) {
			if !yield(&document.Value{Kind: value.Kind, Children: children}) {
				return false
			}
		}
		for i, child := range value.Children {
			if !simpler(child, func(part *document.Value) bool { return yield(withChild(value, i, part)) }) {
				return false
			}
		}
	}
	return true
}

// simplerNumbers yields whole numbers from 0 up to near the value, so that shrinking bisects to a threshold.
func simplerNumbers(value *document.Value, yield func(*document.Value) bool) bool {
	number, _ := value.Float()
	whole := math.Trunc(max(-maxSafeInteger, min(number, maxSafeInteger)))
	numbers := []int64{0, int64(math.Copysign(1, number))}
	for gap := int64(whole) / 2; gap != 0; gap /= 2 {
		numbers = append(numbers, int64(whole)-gap)
	}
	for _, n := range append(numbers, int64(whole)) {
		if math.Abs(float64(n)) < math.Abs(number) && !yield(document.NewNumber(strconv.FormatInt(n, 10))) {
			return false
		}
	}
	return true
}

// shorter yields a list without all of it, without each half, each quarter, and so on down to each item.
func shorter[T any](list []T) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for size := len(list); size > 0; size /= 2 {
			for start := 0; start < len(list); start += size {
				if !yield(slices.Concat(list[:start], list[min(start+size, len(list)):])) {
					return
				}
			}
		}
	}
}

func withChild(container *document.Value, index int, child *document.Value) *document.Value {
	children, keyed := slices.Clone(container.Children), *child
	keyed.Key = children[index].Key
	children[index] = &keyed
	return &document.Value{Kind: container.Kind, Children: children}
}
