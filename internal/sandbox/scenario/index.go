package scenario

import (
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/document"
)

// An index finds the mocks that could match a request without trying the others. Many mocks may share an
// address, as those of ctx.fs or of GraphQL do, so it also sorts them by the keys, the values and the text that they ask for.
type index struct {
	trees  map[endpoint]*pathTree
	groups map[groupName]*group
}

type endpoint struct {
	isRoute           bool
	packageID, method string
	address           string // in its normal form; "" for a matcher
}

// A pathTree holds each group under one of its paths, so a request without that path never meets the group.
type pathTree struct {
	groups []*group
	below  map[pathStep]*pathTree
}

// A group holds the mocks of an endpoint that have literals and matchers at the same paths.
type group struct {
	literals, matchers []valuePath
	buckets            map[string]*bucket // by the values of the literals
}

type groupName struct {
	endpoint
	paths string
}

type valuePath []pathStep

// A pathStep is an object's key, or else an array's index.
type pathStep struct {
	key   string
	index int // -1 for a key
}

// conditions joins the parts of a request or a mock into one value, for paths to lead through. Each may be nil.
func conditions(address, headers, body *document.Value) *document.Value {
	return &document.Value{Kind: document.Array, Children: []*document.Value{address, headers, body}}
}

func (x *index) add(mock *Mock) {
	if x.groups == nil {
		x.trees, x.groups = map[endpoint]*pathTree{}, map[groupName]*group{}
	}
	address := mock.address
	if address.Is(document.String) {
		address = nil // the endpoint has it
	}
	asked, own := conditions(address, mock.headers, mock.when), &group{buckets: map[string]*bucket{}}
	own.addPaths(nil, asked)
	name := groupName{mock.endpoint(), fmt.Sprintf("%#v %#v", own.literals, own.matchers)}
	if x.groups[name] == nil {
		x.groups[name] = own
		ensure(x.trees, name.endpoint).add(own)
	}
	own = x.groups[name]
	ensure(own.buckets, own.literalsOf(asked)).add(mock, own.matchers, asked)
}

// ensure returns the entry for a key, and first adds a zero one if there is none.
func ensure[K comparable, V any](entries map[K]*V, key K) *V {
	if entries[key] == nil {
		entries[key] = new(V)
	}
	return entries[key]
}

// first returns the earliest candidate that fits, or nil. The bodies are the forms of one body.
func (x *index) first(at endpoint, address, headers *document.Value, bodies []*document.Value, fits func(*Mock) bool) (found *Mock) {
	tried := map[*Mock]bool{} // lists, by their first mock
	try := func(mocks []*Mock) {
		if len(mocks) == 0 || tried[mocks[0]] {
			return
		}
		tried[mocks[0]] = true
		for _, mock := range mocks {
			if found != nil && found.position <= mock.position {
				return
			}
			if fits(mock) {
				found = mock
			}
		}
	}
	anyAddress := at
	anyAddress.address = ""
	for _, tree := range slices.Compact([]*pathTree{x.trees[at], x.trees[anyAddress]}) {
		for _, body := range bodies {
			given := conditions(address, headers, body)
			tree.visit(given, func(g *group) { g.buckets[g.literalsOf(given)].visit(g.matchers, given, try) })
		}
	}
	return found
}

// add files a group under the path that has the fewest so far.
func (t *pathTree) add(g *group) {
	emptiest := t
	for _, path := range slices.Concat(g.literals, g.matchers) {
		if node := t.at(path); emptiest == t || len(node.groups) < len(emptiest.groups) {
			emptiest = node
		}
	}
	emptiest.groups = append(emptiest.groups, g)
}

func (t *pathTree) at(path valuePath) *pathTree {
	for _, step := range path {
		if t.below == nil {
			t.below = map[pathStep]*pathTree{}
		}
		t = ensure(t.below, step)
	}
	return t
}

// visit calls each with the groups under the paths that the value has.
func (t *pathTree) visit(value *document.Value, each func(*group)) {
	if t == nil || value == nil {
		return
	}
	for _, g := range t.groups {
		each(g)
	}
	for i, child := range value.Children {
		t.below[stepTo(value, i)].visit(child, each)
	}
}

func stepTo(parent *document.Value, child int) pathStep {
	if parent.Is(document.Array) {
		return pathStep{index: child}
	}
	return pathStep{parent.Children[child].Key, -1}
}

func (g *group) addPaths(path valuePath, value *document.Value) {
	switch {
	case value == nil:
	case IsMatcher(value):
		g.matchers = append(g.matchers, slices.Clone(path))
	case value.Is(document.Array), value.Is(document.Object):
		for i, child := range value.Children {
			g.addPaths(append(path, stepTo(value, i)), child)
		}
	default:
		g.literals = append(g.literals, slices.Clone(path))
	}
}

// literalsOf is equal for two values if they agree at the paths of the group's literals. It may be equal for others too.
func (g *group) literalsOf(root *document.Value) string {
	var key strings.Builder
	for _, path := range g.literals {
		if value := follow(root, path); value != nil {
			key.WriteString(scalarText(value))
		}
		key.WriteByte(0)
	}
	return key.String()
}

func follow(value *document.Value, path valuePath) *document.Value {
	for _, step := range path {
		switch {
		case step.index < 0:
			value = value.Get(step.key)
		case step.index < len(value.Items()):
			value = value.Items()[step.index]
		default:
			return nil
		}
	}
	return value
}
