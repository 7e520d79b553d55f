package scaffold

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/schema"
)

// conform changes an MCP tool's schema, in place, to what the host takes, and notes each change.
// The keys that toolFile writes itself are only noted.
func (p *plan) conform(root *document.Value) error {
	if types := schema.Types(root); !root.Is(document.Object) || len(types) > 0 && !slices.Contains(types, "object") {
		return fmt.Errorf("the schema of %s in %s does not describe an object, as a tool's arguments must be", diag.Quote(p.Name), p.From.Path)
	}
	if target := schema.New(root).Resolve(root); target != nil && target != root {
		document.DeleteMember(root, "$ref")
		for _, member := range target.Members() {
			if own := root.Get(member.Key); own != nil && !document.Equal(own, member) {
				p.rewrote(member, `of the "$ref"'s target is dropped from the root, which has its own`)
			}
			document.SetMember(root, member.Key, cmp.Or(root.Get(member.Key), document.Clone(member)))
		}
		p.note(`copied the target of the root's "$ref" to the root`)
	}
	if take(root, "$schema").Str() != schema.Draft07 {
		p.note(`set "$schema" to draft-07`)
	}
	if open := root.Get("additionalProperties"); !open.IsFalse() {
		p.note(`set "additionalProperties" to false at the root: arguments that it does not list are refused`)
	}
	for _, key := range []string{"x-tool", "x-output", "x-validation", "x-neuralis"} {
		if take(root, key) != nil {
			p.note("dropped %q", key)
		}
	}
	schema.Walk(root, func(node *schema.Node) { p.toDraft07(node.Value) })
	p.mendForAJV(root)
	p.dropNullDefaults(root)
	parts := schema.New(root).Parts(schema.Named(schema.InPlace...), root)
	p.listAtRoot(root, parts)
	for _, key := range root.Get("properties").Keys() {
		if slices.Contains(kernel.ReservedInputKeys, key) || slices.Contains(kernel.LikelyReservedInputKeys, key) {
			p.renameProperty(root, parts, key)
		}
	}
	// Judged here, a fault is shown in the user's file, and not in one that is taken away again.
	var findings diag.List
	if schema.Check(root, &findings); findings.HasErrors() {
		return &BrokenError{findings}
	}
	return nil
}

// dropNullDefaults removes the default that Python's "name: str = None" gives, and that the argument's own type refuses.
func (p *plan) dropNullDefaults(root *document.Value) {
	schema.Walk(root, func(node *schema.Node) {
		types := schema.Types(node.Value)
		if node.Value.Get("default").Is(document.Null) && len(types) > 0 && !slices.Contains(types, "null") && !node.Value.Get("nullable").IsTrue() {
			p.rewrote(take(node.Value, "default"), "was null, which the type refuses, and is dropped")
		}
	})
}

// listAtRoot declares the arguments that only a branch or "required" names, which the closed root would refuse.
func (p *plan) listAtRoot(root *document.Value, parts []*document.Value) {
	if root.Get("properties") == nil {
		document.SetMember(root, "properties", document.NewObject())
	}
	properties, index := root.Get("properties"), document.Index{}
	for _, part := range parts {
		for _, key := range slices.Concat(part.Get("properties").Keys(), part.Get("required").Strings()) {
			if properties.Is(document.Object) && index.Get(properties, key) == nil {
				index.Set(properties, key, document.NewObject())
				p.note("listed %s among the root's properties, since the schema names it elsewhere", diag.Quote(key))
			}
		}
	}
}

// renameProperty frees a root key that the host keeps for the session.
func (p *plan) renameProperty(root *document.Value, parts []*document.Value, key string) {
	renamed := "target" + capitalise(key)
	for root.Get("properties", renamed) != nil {
		renamed += "_"
	}
	for _, part := range parts {
		mentions := part.Get("required").Items()
		for _, dependency := range part.Get("dependencies").Members() {
			mentions = slices.Concat(mentions, dependency.Items())
		}
		for _, mention := range mentions {
			if mention.Str() == key {
				mention.Text = renamed
			}
		}
		for _, keyword := range []string{"properties", "dependencies"} {
			if member := part.Get(keyword, key); member != nil {
				member.Key = renamed
			}
		}
	}
	schema.Walk(root, func(node *schema.Node) {
		ref := node.Value.Get("$ref")
		if rest, found := strings.CutPrefix(ref.Str(), "#/properties/"+key); found && (rest == "" || rest[0] == '/') {
			ref.Text = "#/properties/" + renamed + rest
		}
	})
	p.note("renamed the argument %q to %q, since the host keeps that name for the session; correct the descriptions that mention it", key, renamed)
}
