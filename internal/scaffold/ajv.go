package scaffold

import (
	"slices"
	"strings"

	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// mendForAJV rewrites what draft-07 allows and the host's validator cannot compile.
func (p *plan) mendForAJV(root *document.Value) {
	refersByName := false
	schema.Walk(root, func(node *schema.Node) {
		ref := node.Value.Get("$ref").Str()
		refersByName = refersByName || ref != "" && ref != "#" && !strings.HasPrefix(ref, "#/")
	})
	schema.Walk(root, func(node *schema.Node) {
		if id := take(node.Value, "id"); id.Is(document.String) && refersByName && node.Value.Get("$id") == nil {
			document.SetMember(node.Value, "$id", document.NewString(id.Text))
			p.rewrote(id, `became "$id"`)
		} else if id != nil {
			p.rewrote(id, "is dropped: the host refuses draft-04's keyword")
		}
		if async := take(node.Value, "$async"); async != nil {
			p.rewrote(async, "is dropped: the host validates synchronously")
		}
	})
	for _, id := range schema.RefusedIDs(root) {
		document.DeleteMember(id.Schema, id.Keyword.Key)
		p.note("dropped the %s %s, which is malformed or names another schema already", id.Keyword.Key, id.Keyword.Describe())
	}
	schema.Walk(root, func(node *schema.Node) { p.mendNullable(node.Value, node.Parent == nil) })
}

func (p *plan) mendNullable(node *document.Value, isRoot bool) {
	nullable, types := node.Get("nullable"), schema.Types(node)
	if nullable == nil || nullable.Is(document.Bool) && len(types) > 0 && (nullable.IsTrue() || !slices.Contains(types, "null")) {
		return
	}
	document.DeleteMember(node, "nullable")
	switch allowsNull := strings.EqualFold(nullable.Text, "true") || nullable.Text == "1"; {
	case !allowsNull || isRoot:
		p.rewrote(nullable, "is dropped: the host refuses it there")
	case len(types) > 0:
		document.SetMember(node, "nullable", document.NewBool(true))
		p.rewrote(nullable, "became the boolean true")
	default:
		allowNull(node)
		p.rewrote(nullable, `had no "type", without which the host refuses it; the schema allows null without it`)
	}
}

// allowNull makes null pass a schema that has no "type". Only these keywords can refuse it there.
func allowNull(node *document.Value) {
	rest := document.NewObject()
	for _, key := range []string{"$ref", "enum", "const", "allOf", "anyOf", "oneOf", "not", "if", "then", "else"} {
		if keyword := take(node, key); keyword != nil {
			document.SetMember(rest, key, keyword)
		}
	}
	branches := []*document.Value{rest}
	if len(rest.Children) == 0 {
		return
	} else if choices := rest.Get("anyOf"); len(rest.Children) == 1 && choices.Is(document.Array) {
		branches = choices.Children
	}
	null := document.NewObject()
	document.SetMember(null, "type", document.NewString("null"))
	document.SetMember(node, "anyOf", document.NewArray(append(branches, null)...))
}
