package compare

import (
	"slices"

	"neuralis/internal/document"
)

// A pair is an old schema and a new one.
type pair struct{ before, after *document.Value }

// same reports whether two schemas have the same constraints, through their references. Annotations do not count.
func (c *schemaComparison) same(before, after *document.Value) bool {
	return c.allSame([]pair{{before, after}})
}

// keeps reports whether one of the old schemas has a keyword with the same value as a new one.
func (c *schemaComparison) keeps(olds schemas, keyword *document.Value) bool {
	return slices.ContainsFunc(olds.all(keyword.Key), func(before *document.Value) bool {
		kept, known := c.kept[pair{before, keyword}]
		if !known {
			pairs, alike := c.pairUp(before, keyword)
			kept = alike && c.allSame(pairs)
			c.kept[pair{before, keyword}] = kept
		}
		return kept
	})
}

func (c *schemaComparison) allSame(pending []pair) bool {
	reachedFrom := map[pair]pair{}
	for _, p := range pending {
		reachedFrom[p] = pair{}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		p := pending[0]
		equal, known := c.equal[p]
		var inner []pair
		if !known {
			inner, equal = c.innerPairs(p)
		}
		if !equal {
			for ; p != (pair{}); p = reachedFrom[p] {
				c.equal[p] = false
			}
			return false
		}
		for _, next := range inner {
			if _, seen := reachedFrom[next]; !seen {
				reachedFrom[next], pending = p, append(pending, next)
			}
		}
	}
	for p := range reachedFrom {
		c.equal[p] = true
	}
	return true
}

// innerPairs compares the top level of two schemas, and returns the pairs of subschemas that must be the same too.
func (c *schemaComparison) innerPairs(p pair) (inner []pair, alike bool) {
	if !p.before.Is(document.Object) || !p.after.Is(document.Object) {
		return nil, p.before != nil && p.after != nil && document.Equal(p.before, p.after)
	}
	for _, keyword := range p.before.Members() {
		if constraints[keyword.Key] != 0 && p.after.Get(keyword.Key) == nil {
			return nil, false
		}
	}
	for _, keyword := range p.after.Members() {
		if constraints[keyword.Key] == 0 {
			continue
		}
		if targets := (pair{c.before.Resolve(p.before), c.after.Resolve(p.after)}); keyword.Key == "$ref" && targets != (pair{}) {
			inner = append(inner, targets)
			continue
		}
		pairs, alike := c.pairUp(p.before.Get(keyword.Key), keyword)
		if !alike {
			return nil, false
		}
		inner = append(inner, pairs...)
	}
	return inner, true
}

// pairUp compares two values of one keyword, but for the subschemas in them, which it returns.
func (c *schemaComparison) pairUp(before, after *document.Value) (pairs []pair, alike bool) {
	if before == nil {
		return nil, false
	}
	switch after.Key {
	case "properties", "patternProperties", "dependencies":
		for _, member := range after.Members() {
			pairs = append(pairs, pair{c.index.Get(before, member.Key), member})
		}
		return pairs, len(before.Members()) == len(pairs)
	case "allOf", "anyOf", "oneOf", "items", "additionalItems", "additionalProperties", "contains", "propertyNames", "not", "if", "then", "else":
		if !before.Is(document.Array) || !after.Is(document.Array) || len(before.Children) != len(after.Children) {
			return []pair{{before, after}}, true
		}
		for i, item := range after.Children {
			pairs = append(pairs, pair{before.Children[i], item})
		}
		return pairs, true
	default:
		return nil, document.Equal(before, after)
	}
}
