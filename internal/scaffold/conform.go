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
		take(root, "$ref")
		for _, member := range target.Members() {
			put(root, member.Key, cmp.Or(root.Get(member.Key), clone(member)))
		}
		p.note(`copied the target of the root's "$ref" to the root`)
	}
	if root.Get("$schema").Str() != schema.Draft07 {
		p.note(`set "$schema" to draft-07`)
	}
	if root.Get("title").Str() == "" {
		p.note(`added a "title"`)
	}
	if open := root.Get("additionalProperties"); !open.Is(document.Bool) || open.IsTrue() {
		p.note(`set "additionalProperties" to false at the root: arguments that it does not list are refused`)
	}
	for _, key := range []string{"x-tool", "x-output", "x-validation", "x-neuralis"} {
		if take(root, key) != nil {
			p.note("dropped %q", key)
		}
	}
	schema.Walk(root, func(node *schema.Node) { p.toDraft07(node.Value) })
	parts := rootParts(root)
	p.listAtRoot(root, parts)
	for _, key := range root.Get("properties").Keys() {
		if slices.Contains(kernel.ReservedInputKeys, key) {
			p.renameProperty(root, parts, key)
		}
	}
	return nil
}

// rootParts gives the schemas that describe the arguments object itself: the root, and the branches that apply to it.
func rootParts(root *document.Value) []*document.Value {
	resolver := schema.New(root)
	parts := []*document.Value{root}
	for i := 0; i < len(parts); i++ {
		part := parts[i]
		for _, branch := range slices.Concat(
			part.Get("allOf").Items(), part.Get("anyOf").Items(), part.Get("oneOf").Items(), part.Get("dependencies").Members(),
			[]*document.Value{part.Get("not"), part.Get("if"), part.Get("then"), part.Get("else"), resolver.Resolve(part)},
		) {
			if branch.Is(document.Object) && !slices.Contains(parts, branch) {
				parts = append(parts, branch)
			}
		}
	}
	return parts
}

// listAtRoot declares the arguments that only a branch or "required" names, which the closed root would refuse.
func (p *plan) listAtRoot(root *document.Value, parts []*document.Value) {
	if root.Get("properties") == nil {
		put(root, "properties", objectValue())
	}
	properties := root.Get("properties")
	for _, part := range parts {
		for _, key := range slices.Concat(part.Get("properties").Keys(), part.Get("required").Strings()) {
			if properties.Is(document.Object) && properties.Get(key) == nil {
				put(properties, key, objectValue())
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

// toDraft07 rewrites the keywords of other drafts, which draft-07 would refuse or, worse, ignore.
func (p *plan) toDraft07(node *document.Value) {
	rewrote := func(old *document.Value, how string) {
		at, _ := old.KeyPlace.Range()
		p.note("%s (line %d) %s", diag.Quote(old.Key), at.Line, how)
	}
	for _, member := range node.Members() {
		if member.Is(document.Null) && member.Key != "default" && member.Key != "const" {
			rewrote(take(node, member.Key), "was null, and is dropped")
		}
	}
	if tuple := take(node, "prefixItems"); tuple != nil {
		if rest := take(node, "items"); rest != nil {
			put(node, "additionalItems", rest)
		}
		put(node, "items", tuple)
		rewrote(tuple, `became "items"`)
	}
	for _, keyword := range []string{"dependentRequired", "dependentSchemas"} {
		if old := take(node, keyword); old != nil {
			put(node, "dependencies", objectValue(slices.Concat(node.Get("dependencies").Members(), old.Members())...))
			rewrote(old, `became "dependencies"`)
		}
	}
	for _, bound := range []string{"minimum", "maximum"} {
		if flag := node.Get("exclusive" + capitalise(bound)); flag.Is(document.Bool) {
			take(node, flag.Key)
			if flag.IsTrue() && node.Get(bound) != nil {
				put(node, flag.Key, take(node, bound))
			}
			rewrote(flag, "was a boolean, which draft-07 writes as the bound itself")
		}
	}
	for _, property := range node.Get("properties").Members() {
		if flag := property.Get("required"); flag.Is(document.Bool) {
			take(property, flag.Key)
			if required := node.Get("required"); flag.IsTrue() && !slices.Contains(required.Strings(), property.Key) {
				put(node, "required", &document.Value{Kind: document.Array, Children: append(required.Items(), stringValue(property.Key))})
			}
			rewrote(flag, "was a boolean, which draft-07 writes as a list in the parent")
		}
	}
	if pattern := node.Get("pattern"); pattern.Is(document.String) {
		if strict := withoutNeedlessEscapes(pattern.Text); strict != pattern.Text {
			pattern.Text = strict
			rewrote(pattern, "lost the backslashes that the host's regular expressions refuse")
		}
	}
	for _, keyword := range []string{"unevaluatedProperties", "unevaluatedItems", "minContains", "maxContains"} {
		if old := take(node, keyword); old != nil {
			rewrote(old, "is dropped: draft-07 cannot say it")
		}
	}
}

// withoutNeedlessEscapes turns \: into :, which means the same in other dialects. An escaped letter may mean more, and stays.
func withoutNeedlessEscapes(pattern string) string {
	for {
		_, fault := schema.ParsePattern(pattern)
		if fault == nil || fault.End != fault.Start+2 || pattern[fault.Start] != '\\' || isAlphanumeric(rune(pattern[fault.Start+1])) {
			return pattern
		}
		pattern = pattern[:fault.Start] + pattern[fault.Start+1:]
	}
}
