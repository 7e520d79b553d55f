package compare

import (
	"slices"

	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// disjointDepth is how many objects deep a property is looked for that tells two schemas apart.
const disjointDepth = 3

// implies reports whether it is certain that a new schema accepts what the old ones do.
func (c *schemaComparison) implies(olds schemas, after *document.Value, types typeSet, path string) bool {
	return len(c.compare(olds, schemas{after}, types, path).refusals()) == 0
}

// compareUnion judges "anyOf" or "oneOf": for each old type, one branch must take over.
func (c *schemaComparison) compareUnion(q question, part, union *document.Value) (found changes) {
	var lost typeSet
	for kind := null; kind <= object; kind <<= 1 {
		if q.types&kind == 0 {
			continue
		}
		candidates := slices.DeleteFunc(c.branchesFor(q.olds, union, kind), func(branch *document.Value) bool {
			return c.disjoint(q.olds, schemas{branch}, kind, disjointDepth)
		})
		takesOver := func(branch *document.Value) bool { return c.implies(q.olds, branch, kind, q.path) }
		switch {
		case len(candidates) == 0:
			lost |= kind
		case len(candidates) == 1:
			found = append(found, c.compare(q.olds, candidates, kind, q.path).refusals()...)
		case union.Key == "oneOf" || !slices.ContainsFunc(candidates, takesOver):
			found = append(found, c.unsure(question{q.olds, q.news, kind, q.path}, part, union))
		}
	}
	if lost != 0 {
		found = append(found, q.change(kindNarrowed, union.KeyPlace, "has no branch left for %s that it took before", lost.describe()))
	}
	return found
}

// A unionTag is a property that may tell a union's branches apart, such as "kind".
type unionTag struct {
	union *document.Value
	name  string
}

type taggedBranches struct {
	byText   map[string]schemas
	untagged schemas
}

// branchesFor returns a copy of a union's branches, less those whose tag rules the old values out.
// Without it, each old branch of a long union would be compared with each new one.
func (c *schemaComparison) branchesFor(olds schemas, union *document.Value, kind typeSet) schemas {
	if kind != object {
		return slices.Clone(union.Items())
	}
	for _, names := range olds.all("required") {
		for _, name := range names.Strings() {
			if values, _ := c.flatten(c.before, c.property(olds, name)).values(anyType); len(values) == 1 && values[0].Is(document.String) {
				tagged := c.branchesByTag(unionTag{union, name})
				return slices.Compact(tagged.byText[values[0].Text].and(tagged.untagged...))
			}
		}
	}
	return slices.Clone(union.Items())
}

func (c *schemaComparison) branchesByTag(tag unionTag) taggedBranches {
	tagged, known := c.tags[tag]
	if known {
		return tagged
	}
	tagged.byText = map[string]schemas{}
	for _, branch := range tag.union.Items() {
		values, finite := c.flatten(c.after, c.property(c.flatten(c.after, schemas{branch}), tag.name)).values(text)
		if !finite {
			tagged.untagged = append(tagged.untagged, branch)
		}
		for _, value := range values {
			tagged.byText[value.Text] = append(tagged.byText[value.Text], branch)
		}
	}
	c.tags[tag] = tagged
	return tagged
}

// compareCondition judges "if", "then" and "else".
func (c *schemaComparison) compareCondition(q question, part *document.Value) changes {
	condition, whenTrue, whenFalse := part.Get("if"), q.olds, q.olds
	for _, old := range q.olds {
		if c.same(old.Get("if"), condition) {
			whenTrue, whenFalse = whenTrue.and(old.Get("if"), old.Get("then")), whenFalse.and(old.Get("else"))
		}
	}
	if (c.disjoint(q.olds, schemas{condition}, q.types, disjointDepth) || c.implies(whenTrue, part.Get("then"), q.types, q.path)) &&
		c.implies(whenFalse, part.Get("else"), q.types, q.path) {
		return nil
	}
	return changes{c.unsure(q, part, condition)}
}

// disjoint reports whether it is certain that no value of the types passes both the old schemas and the new.
func (c *schemaComparison) disjoint(olds, news schemas, types typeSet, depth int) bool {
	if c.steps > maxSteps {
		return false
	}
	olds, news = c.flatten(c.before, olds), c.flatten(c.after, news)
	if types &= olds.types() & news.types(); types == 0 {
		return true
	}
	if values, finite := olds.values(types); finite {
		return c.refusesAll(c.after, news, values)
	}
	if values, finite := news.values(types); finite {
		return c.refusesAll(c.before, olds, values)
	}
	if types != object || depth == 0 {
		return false
	}
	for _, names := range olds.and(news...).all("required") {
		for _, name := range names.Strings() {
			if c.disjoint(c.property(olds, name), c.property(news, name), anyType, depth-1) {
				return true
			}
		}
	}
	return false
}

func (c *schemaComparison) refusesAll(within *schema.Schema, list schemas, values []*document.Value) bool {
	return !slices.ContainsFunc(values, func(value *document.Value) bool { return c.check(within, list, value) != refused })
}
