package generate

import (
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// A merger applies the document's changes to a file that the author may have changed too.
type merger struct {
	changes []string // in words
}

// merge returns the value to keep, or nil for none. Where both sides changed one value, the author's stays.
func (m *merger) merge(path string, written, authors, fresh *document.Value) *document.Value {
	switch {
	case same(written, fresh), same(authors, fresh):
		return authors
	case authors.Is(document.Object) && fresh.Is(document.Object):
		return m.mergeMembers(path, written, authors, fresh)
	case same(written, authors):
		m.changes = append(m.changes, wordChange(path, written, fresh))
		return fresh
	case isNameList(path, written, authors, fresh):
		m.changes = append(m.changes, wordChange(path, written, fresh))
		return mergeNames(written, authors, fresh)
	default:
		m.changes = append(m.changes, fmt.Sprintf("kept your edit, though in the document %s", wordChange(path, written, fresh)))
		return authors
	}
}

func (m *merger) mergeMembers(path string, written, authors, fresh *document.Value) *document.Value {
	merged, index := document.NewObject(), document.Index{}
	for _, key := range index.KeysOfBoth(authors, fresh) {
		if value := m.merge(strings.TrimPrefix(path+"."+key, "."), index.Member(written, key), index.Member(authors, key), index.Member(fresh, key)); value != nil {
			index.Set(merged, key, value)
		}
	}
	return merged
}

func isNameList(path string, sides ...*document.Value) bool {
	return (strings.HasSuffix("."+path, ".required") || path == "x-neuralis.requires.features") &&
		!slices.ContainsFunc(sides, func(side *document.Value) bool { return side != nil && !side.Is(document.Array) })
}

// mergeNames adds to the author's list the names that the document added, and removes those that it removed.
func mergeNames(written, authors, fresh *document.Value) *document.Value {
	wasListed, authorLists, isListed := written.StringSet(), authors.StringSet(), fresh.StringSet()
	kept := slices.DeleteFunc(slices.Clone(authors.Items()), func(name *document.Value) bool { return wasListed[name.Text] && !isListed[name.Text] })
	added := slices.DeleteFunc(slices.Clone(fresh.Items()), func(name *document.Value) bool { return wasListed[name.Text] || authorLists[name.Text] })
	return document.NewArray(append(kept, added...)...)
}

func same(a, b *document.Value) bool {
	return a == nil && b == nil || a != nil && b != nil && document.Equal(a, b)
}

func wordChange(path string, was, is *document.Value) string {
	const room = 60
	path = strings.ReplaceAll("."+path, ".properties.", ".")[1:]
	switch {
	case was == nil:
		return path + " is new"
	case is == nil:
		return path + " is gone"
	case len(document.Compact(was)) > room || len(document.Compact(is)) > room:
		return diag.Shorten(path, 200) + " has changed"
	default:
		return fmt.Sprintf("%s was %s, and is %s", path, document.Compact(was), document.Compact(is))
	}
}

// rewrite edits a JSON text until it means wanted. What stays the same keeps its layout.
func rewrite(text string, wanted *document.Value) string {
	for {
		edits := editsTowards(parse(text), wanted)
		if len(edits) == 0 {
			return text
		}
		text = document.Apply(text, edits...)
	}
}

// editsTowards adds or removes at most one member of an object, since two such edits may claim one comma.
func editsTowards(have, wanted *document.Value) (edits []diag.Edit) {
	if !have.Is(document.Object) || !wanted.Is(document.Object) {
		if !same(have, wanted) {
			edits = append(edits, have.Replace(document.Compact(wanted)))
		}
		return edits
	}
	index := document.Index{}
	for _, member := range have.Members() {
		if index.Get(wanted, member.Key) == nil {
			return []diag.Edit{have.Remove(member)}
		}
	}
	for _, member := range wanted.Members() {
		if index.Get(have, member.Key) == nil {
			// Our own key stays last.
			at := slices.Index(have.Keys(), "x-neuralis")
			if at < 0 {
				at = len(have.Children)
			}
			return []diag.Edit{have.Insert(at, member.Key, document.Compact(member))}
		}
		edits = append(edits, editsTowards(index.Get(have, member.Key), member)...)
	}
	return edits
}
