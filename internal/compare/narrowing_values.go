package compare

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// An outcome is the validator's answer on one value.
type outcome uint8

const (
	accepted outcome = iota
	refused
	unchecked
)

// check holds a value to each schema.
func (c *schemaComparison) check(within *schema.Schema, list schemas, value *document.Value) (result outcome) {
	for _, part := range list {
		if c.steps > maxSteps {
			return unchecked
		}
		compiled := within.Compiled()
		mismatches := within.Check(part, value)
		c.steps += 1 + 10*(within.Compiled()-compiled)
		switch {
		case len(mismatches) == 0:
		case !mismatches[0].Unchecked():
			return refused
		default:
			// It may have run into the validator's time limit, so only a few are affordable.
			result, c.steps = unchecked, c.steps+maxSteps/3
		}
	}
	return result
}

func listed(keyword *document.Value) []*document.Value {
	if keyword.Key == "const" {
		return []*document.Value{keyword}
	}
	return keyword.Items()
}

// values returns a list that holds every value of the types that the schemas accept, if there is such a list.
func (list schemas) values(types typeSet) (values []*document.Value, finite bool) {
	if keywords := list.all("const").and(list.all("enum")...); len(keywords) > 0 {
		values = slices.Clone(listed(keywords[0]))
	} else if types&^(null|boolean) == 0 {
		values = []*document.Value{{Kind: document.Null}, document.NewBool(true), document.NewBool(false)}
	} else {
		return nil, false
	}
	return slices.DeleteFunc(values, func(value *document.Value) bool { return !types.has(value) }), true
}

// compareValues tries each value that the old schemas could accept.
func (c *schemaComparison) compareValues(q question, values []*document.Value) (found changes) {
	place := q.news[0].Opening()
	if keywords := slices.Concat(q.news.all("const"), q.news.all("enum"), q.news.all("type")); len(keywords) > 0 {
		place = keywords[0].KeyPlace
	}
	var lost []*document.Value
	for _, value := range values {
		after := c.check(c.after, q.news, value)
		if after == accepted {
			continue
		}
		switch before := c.check(c.before, q.olds, value); {
		case before == refused:
		case before == accepted && after == refused:
			lost = append(lost, value)
		case found == nil:
			found = changes{q.change(kindDoubt, place, "could not be checked with %s", describe(value))}
		}
	}
	if len(lost) > 0 {
		return changes{q.change(kindNarrowed, place, "no longer takes %s", describeAll(lost))}
	}
	return found
}

func describe(value *document.Value) string {
	if value.Is(document.Array) || value.Is(document.Object) {
		return diag.Printable(diag.Shorten(document.Compact(value), 60))
	}
	return value.Describe()
}

func describeAll(values []*document.Value) string {
	const shown = 5
	var words []string
	for _, value := range values[:min(len(values), shown)] {
		words = append(words, describe(value))
	}
	if len(values) > shown {
		words = append(words, fmt.Sprint(len(values)-shown, " more"))
	}
	return diag.Or(words)
}

// compareBound judges a bound on a number. An upper bound is negated, so that one rule serves both.
func (q question) compareBound(keyword *document.Value) changes {
	limit, ok := keyword.Float()
	sign, names, words := 1.0, []string{"minimum", "exclusiveMinimum"}, []string{"at least", "more than"}
	if strings.HasSuffix(keyword.Key, "aximum") {
		sign, names, words = -1, []string{"maximum", "exclusiveMaximum"}, []string{"at most", "less than"}
	}
	if !ok {
		return nil
	}
	word, exclusive, earlier := words[slices.Index(names, keyword.Key)], keyword.Key == names[1], ""
	for i, name := range names {
		for _, bound := range q.olds.all(name) {
			before, ok := bound.Float()
			if !ok {
				continue
			}
			before, reached := sign*before, i == 0
			if q.types&fraction == 0 && math.Abs(before) < 1<<52 {
				if reached {
					before = math.Ceil(before)
				} else {
					before, reached = math.Floor(before)+1, true
				}
			}
			if before > sign*limit || before == sign*limit && (!exclusive || !reached) {
				return nil
			}
			earlier = " (it was " + words[i] + " " + bound.Describe() + ")"
		}
	}
	return changes{q.change(kindNarrowed, keyword.Place, "must now be %s %s%s", word, keyword.Describe(), earlier)}
}

func (q question) compareMultiple(keyword *document.Value) changes {
	step := decimal(keyword)
	if step == nil || q.types&fraction == 0 && new(big.Rat).Inv(step).IsInt() {
		return nil
	}
	for _, earlier := range q.olds.all("multipleOf") {
		if before := decimal(earlier); before != nil && before.Quo(before, step).IsInt() {
			return nil
		}
	}
	return changes{q.change(kindNarrowed, keyword.Place, "must now be a multiple of %s", keyword.Describe())}
}

// decimal returns a positive number exactly as JavaScript prints it, and nil for any other value.
func decimal(value *document.Value) *big.Rat {
	float, ok := value.Float()
	if !ok || float <= 0 {
		return nil
	}
	exact, _ := new(big.Rat).SetString(strconv.FormatFloat(float, 'g', -1, 64))
	return exact
}

var sizeUnits = map[string]string{"Length": "characters", "Items": "items", "Properties": "properties"}

// compareSize judges a bound on the length of a string, an array or an object.
func (q question) compareSize(keyword *document.Value) changes {
	limit, ok := keyword.Float()
	side, unit := keyword.Key[:len("min")], sizeUnits[keyword.Key[len("min"):]]
	switch {
	case ok && side == "min" && limit > q.olds.least(keyword.Key):
		return changes{q.change(kindNarrowed, keyword.Place, "now needs %s or more %s", keyword.Describe(), unit)}
	case ok && side == "max" && limit < q.olds.most(keyword.Key):
		return changes{q.change(kindNarrowed, keyword.Place, "now takes %s or fewer %s", keyword.Describe(), unit)}
	}
	return nil
}

// least returns the lower bound that the schemas put on a size.
func (list schemas) least(keyword string) (size float64) {
	if keyword == "minProperties" {
		size = float64(len(list.required()))
	}
	for _, bound := range list.all(keyword) {
		limit, _ := bound.Float()
		size = max(size, limit)
	}
	return size
}

// most returns the upper bound that the schemas put on a size.
func (list schemas) most(keyword string) float64 {
	size := math.Inf(1)
	for _, part := range list {
		if limit, ok := part.Get(keyword).Float(); ok {
			size = min(size, limit)
		}
		if keyword == "maxProperties" && isClosed(part) {
			size = min(size, float64(len(part.Get("properties").Members())))
		}
		if keyword == "maxItems" && part.Get("items").Is(document.Array) && part.Get("additionalItems").IsFalse() {
			size = min(size, float64(len(part.Get("items").Items())))
		}
	}
	return size
}
