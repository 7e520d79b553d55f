package compare

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"neuralis/internal/document"
)

// compareBound judges a bound on a number. An upper bound is negated, so that one rule serves both.
func (q question) compareBound(keyword *document.Value) changes {
	limit, ok := keyword.Float()
	sign, names, words := 1.0, [2]string{"minimum", "exclusiveMinimum"}, [2]string{"at least", "more than"}
	if strings.HasSuffix(keyword.Key, "aximum") {
		sign, names, words = -1, [2]string{"maximum", "exclusiveMaximum"}, [2]string{"at most", "less than"}
	}
	if !ok {
		return nil
	}
	word, exclusive, earlier := words[0], keyword.Key == names[1], ""
	if exclusive {
		word = words[1]
	}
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
	if step == nil {
		return nil
	}
	if q.types&fraction == 0 && new(big.Rat).Inv(step).IsInt() {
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
