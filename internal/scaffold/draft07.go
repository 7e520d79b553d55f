package scaffold

import (
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// toDraft07 rewrites what other drafts and generators write, which draft-07 would refuse or, worse, ignore.
func (p *plan) toDraft07(node *document.Value) {
	p.mendSlips(node)
	p.translateLaterDrafts(node)
	p.translateEarlierDrafts(node)
	p.translatePatterns(node)
}

func (p *plan) rewrote(old *document.Value, how string) {
	at, _ := old.KeyPlace.Range()
	p.note("%s (line %d) %s", diag.Quote(old.Key), at.Line, how)
}

// take removes an object's member and gives it, or nil.
func take(object *document.Value, key string) *document.Value {
	member := object.Get(key)
	if member != nil {
		document.DeleteMember(object, key)
	}
	return member
}

// mendSlips undoes what a server's JSON encoder did to an absent or empty value.
func (p *plan) mendSlips(node *document.Value) {
	for _, member := range slices.Clone(node.Members()) {
		if member.Is(document.Null) && member.Key != "default" && member.Key != "const" {
			p.rewrote(take(node, member.Key), "was null, and is dropped")
		}
	}
	if properties := node.Get("properties"); properties.Is(document.Array) && len(properties.Children) == 0 {
		properties.Kind = document.Object
		p.rewrote(properties, "was an empty list, and is now an empty object")
	}
	if required := node.Get("required"); required.Is(document.Array) {
		seen, listed := map[string]bool{}, len(required.Children)
		required.Children = slices.DeleteFunc(required.Children, func(name *document.Value) bool {
			repeated := seen[name.Text]
			seen[name.Text] = true
			return repeated
		})
		if len(required.Children) < listed {
			p.rewrote(required, "lost its repeats")
		}
	}
}

func (p *plan) translateLaterDrafts(node *document.Value) {
	if tuple := take(node, "prefixItems"); tuple != nil {
		if rest := take(node, "items"); rest != nil {
			document.SetMember(node, "additionalItems", rest)
		}
		document.SetMember(node, "items", tuple)
		p.rewrote(tuple, `became "items"`)
	}
	for _, keyword := range []string{"dependentRequired", "dependentSchemas"} {
		if old := take(node, keyword); old != nil {
			dependencies := document.EnsureMember(node, "dependencies", document.Object)
			dependencies.Children = append(dependencies.Children, old.Members()...)
			p.rewrote(old, `became "dependencies"`)
		}
	}
	for _, keyword := range []string{"unevaluatedProperties", "unevaluatedItems", "minContains", "maxContains"} {
		if old := take(node, keyword); old != nil {
			p.rewrote(old, "is dropped: draft-07 cannot say it")
		}
	}
}

func (p *plan) translateEarlierDrafts(node *document.Value) {
	for _, bound := range []string{"minimum", "maximum"} {
		if flag := node.Get("exclusive" + capitalise(bound)); flag.Is(document.Bool) {
			document.DeleteMember(node, flag.Key)
			if flag.IsTrue() && node.Get(bound) != nil {
				document.SetMember(node, flag.Key, take(node, bound))
			}
			p.rewrote(flag, "was a boolean, which draft-07 writes as the bound itself")
		}
	}
	for _, property := range node.Get("properties").Members() {
		if flag := property.Get("required"); flag.Is(document.Bool) {
			document.DeleteMember(property, flag.Key)
			if required := node.Get("required"); flag.IsTrue() && !slices.Contains(required.Strings(), property.Key) {
				document.SetMember(node, "required", document.NewArray(append(required.Items(), document.NewString(property.Key))...))
			}
			p.rewrote(flag, "was a boolean, which draft-07 writes as a list in the parent")
		}
	}
}

func (p *plan) translatePatterns(node *document.Value) {
	const respelt = "is respelt for the host's regular expressions, as "
	if pattern := node.Get("pattern"); pattern.Is(document.String) {
		if translated, ok := schema.TranslatePattern(pattern.Text); !ok {
			p.rewrote(take(node, "pattern"), "is dropped, since the host cannot read it and would fail every call; check it in the handler: "+pattern.Text)
		} else if translated != pattern.Text {
			pattern.Text = translated
			p.rewrote(pattern, respelt+translated)
		}
	}
	for _, member := range node.Get("patternProperties").Members() {
		if translated, ok := schema.TranslatePattern(member.Key); ok && translated != member.Key {
			p.rewrote(member, respelt+translated)
			member.Key = translated
		}
	}
}
