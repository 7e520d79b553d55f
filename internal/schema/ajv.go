package schema

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

// CheckForAJV adds what draft-07 allows and AJV, the host's validator, cannot compile.
func CheckForAJV(root *document.Value, findings *diag.List) {
	// AJV generates code for these schemas alone. A fault in any other goes unnoticed.
	for _, schema := range New(root).Parts(canMatter, root) {
		checkNullable(schema, findings)
		if id := schema.Get("id"); id != nil {
			findings.Add(RuleSchemaUncompilable.At(id.KeyPlace, `AJV refuses "id", which is a keyword of draft-04`).
				WithHint(`write "$id", or remove it; an argument named id belongs under "properties"`))
		}
		if async := schema.Get("$async"); isTruthy(async) && schema == root {
			findings.Add(RuleSchemaUncompilable.At(async.KeyPlace, `with "$async", AJV answers with a promise in place of a verdict`).WithHint("remove it"))
		} else if isTruthy(async) && hasRules(schema) {
			findings.Add(RuleSchemaUncompilable.At(async.KeyPlace, `AJV refuses "$async" within a schema`).WithHint("remove it"))
		}
	}
	for _, name := range RefusedIDs(root) {
		if name.Malformed {
			findings.Add(RuleSchemaUncompilable.At(name.Keyword.Place, "AJV refuses the anchor %s", name.Keyword.Describe()).
				WithHint(`start with a letter, and use only letters, digits, "-", "_" and "."`))
		} else {
			findings.Add(RuleSchemaUncompilable.At(name.Keyword.Place, "AJV refuses the %s %s, which another schema has already", name.Keyword.Key, name.Keyword.Describe()).
				WithHint("remove it, or give each schema its own"))
		}
	}
}

func checkNullable(schema *document.Value, findings *diag.List) {
	switch nullable := schema.Get("nullable"); {
	case nullable == nil:
	case !nullable.Is(document.Bool):
		findings.Add(RuleSchemaUncompilable.At(nullable.Place, `AJV refuses a "nullable" that is %s`, nullable.Describe()).WithHint("write true or false, without quotes"))
	case schema.Get("type") == nil:
		findings.Add(RuleSchemaUncompilable.At(nullable.KeyPlace, `AJV refuses "nullable" without "type"`).
			WithHint(`remove it; to allow null, make {"type": "null"} a branch of "anyOf"`))
	case !nullable.IsTrue() && slices.Contains(Types(schema), "null"):
		findings.Add(RuleSchemaUncompilable.At(nullable.KeyPlace, `AJV refuses "nullable": false beside the type "null"`).WithHint("remove one of the two"))
	}
}

func isTruthy(value *document.Value) bool {
	if number, ok := value.Float(); ok {
		return number != 0
	}
	return value.IsTrue() || value.Str() != "" || value.Is(document.Array) || value.Is(document.Object)
}

// canMatter reports whether the schemas under a keyword could change the verdict on a value.
func canMatter(schema, keyword *document.Value) bool {
	switch keyword.Key {
	case "definitions", "$defs":
		return false
	case "if":
		return hasRules(schema.Get("then")) || hasRules(schema.Get("else"))
	case "then", "else":
		return schema.Get("if") != nil
	case "additionalItems":
		return schema.Get("items").Is(document.Array)
	case "anyOf":
		return !slices.ContainsFunc(keyword.Items(), func(branch *document.Value) bool { return !hasRules(branch) })
	default:
		return true
	}
}

// hasRules reports whether a schema is false, or has a keyword that AJV acts on.
func hasRules(schema *document.Value) bool {
	return schema.IsFalse() || slices.ContainsFunc(schema.Members(), func(keyword *document.Value) bool {
		switch keyword.Key {
		case "const", "nullable", "id":
			return true
		case "$id", "$schema", "$defs", "definitions", "title", "description", "examples", "readOnly", "writeOnly", "contentMediaType", "contentEncoding":
			return false
		default:
			return formOf(keyword) != anyValue
		}
	})
}

// A RefusedID is an "$id" or an anchor that repeats an earlier one, or else is malformed.
type RefusedID struct {
	Schema, Keyword *document.Value
	Malformed       bool
}

var (
	anchorKeywords = []string{"$anchor", "$dynamicAnchor"}
	anchorName     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_][-\w.]*$`) })
)

// RefusedIDs lists the names that AJV cannot register. Like AJV, it looks below unknown keywords too.
func RefusedIDs(root *document.Value) []RefusedID {
	var refused []RefusedID
	taken := map[string]bool{Draft07: true}
	claim := func(schema, keyword *document.Value, address string) {
		if taken[address] {
			refused = append(refused, RefusedID{Schema: schema, Keyword: keyword})
		}
		taken[address] = true
	}
	var visit func(schema *document.Value, base *url.URL)
	visit = func(schema *document.Value, base *url.URL) {
		if id := schema.Get("$id"); id.Str() != "" && (schema != root || !strings.HasPrefix(id.Text, "#")) {
			if address, fragment, err := split(base, id.Text); err == nil {
				base = address
				claim(schema, id, address.String()+"#"+strings.TrimSuffix(fragment, "/"))
			}
		}
		for _, keyword := range schema.Members() {
			switch {
			case slices.Contains(anchorKeywords, keyword.Key) && keyword.Is(document.String) && schema != root:
				if anchorName().MatchString(keyword.Text) {
					claim(schema, keyword, base.String()+"#"+keyword.Text)
				} else {
					refused = append(refused, RefusedID{schema, keyword, true})
				}
			case formOf(keyword) == anyValue && keyword.Key != "default" && keyword.Key != "const":
				visit(keyword, base)
			default:
				for _, child := range subschemas(keyword) {
					visit(child, base)
				}
			}
		}
	}
	visit(root, &url.URL{Scheme: "file", Path: "/"})
	return refused
}

// RuleSchemaUncompilable is also reported of an "$id" that two tools share.
var RuleSchemaUncompilable = diag.Define(diag.Rule{
	ID: "schema/uncompilable", Basis: diag.Inference, Validate: diag.Warning, Check: diag.Warning,
	Summary: "AJV cannot compile a schema",
	Explanation: "The host validates with AJV, which throws at a \"nullable\" that has no \"type\" or is not a boolean, at draft-04's \"id\", " +
		"at an \"$id\" that is used twice and at a nested \"$async\". The package is then refused, or every call of the tool fails. " +
		"`neuralis add tool --from` repairs these as it imports.",
	Failing: example.WithProperty(`{"anyOf": [{"type": "string"}, {"type": "number"}], "nullable": true}`),
	Passing: example.WithProperty(`{"anyOf": [{"type": "string"}, {"type": "number"}, {"type": "null"}]}`),
})
