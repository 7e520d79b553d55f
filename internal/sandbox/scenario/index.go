package scenario

import (
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/document"
	"neuralis/internal/sandbox/expect"
)

// An index finds the mocks that could match a request without trying the others. Many mocks may share an
// address, as those of ctx.fs or of GraphQL do, so it also groups them by the literal values that they ask for.
type index struct {
	groups map[endpoint][]*group
	byName map[groupName]*group
}

type endpoint struct {
	isRoute           bool
	packageID, method string
	address           string // in its normal form; "" for a matcher
}

// A group holds the mocks of an endpoint that have literals at the same paths.
type group struct {
	paths [][]pathStep
	mocks map[string][]*Mock // by those literals, in order
}

type groupName struct {
	endpoint
	paths string
}

// A pathStep is an object's key, or else an array's index.
type pathStep struct {
	key   string
	index int // -1 for a key
}

// conditions joins the headers and the body into one value, for paths to lead through.
func conditions(headers, body *document.Value) *document.Value {
	return &document.Value{Kind: document.Array, Children: []*document.Value{headers, body}}
}

func (x *index) add(mock *Mock) {
	if x.groups == nil {
		x.groups, x.byName = map[endpoint][]*group{}, map[groupName]*group{}
	}
	asked := conditions(mock.headers, mock.when)
	paths := literalPaths(nil, nil, asked)
	name := groupName{mock.endpoint(), fmt.Sprintf("%#v", paths)}
	found := x.byName[name]
	if found == nil {
		found = &group{paths, map[string][]*Mock{}}
		x.byName[name], x.groups[name.endpoint] = found, append(x.groups[name.endpoint], found)
	}
	key := found.literalsOf(asked)
	found.mocks[key] = append(found.mocks[key], mock)
}

// first returns the earliest candidate that fits, or nil. The bodies are the forms of one body.
func (x *index) first(at endpoint, headers *document.Value, bodies []*document.Value, fits func(*Mock) bool) (found *Mock) {
	groups := x.groups[at]
	if at.address != "" {
		at.address = ""
		groups = slices.Concat(groups, x.groups[at])
	}
	for _, group := range groups {
		var tried []string
		for _, body := range bodies {
			key := group.literalsOf(conditions(headers, body))
			if slices.Contains(tried, key) {
				continue
			}
			tried = append(tried, key)
			for _, mock := range group.mocks[key] {
				if found != nil && found.position <= mock.position {
					break
				}
				if fits(mock) {
					found = mock
				}
			}
		}
	}
	return found
}

func literalPaths(paths [][]pathStep, path []pathStep, value *document.Value) [][]pathStep {
	switch {
	case value == nil || expect.IsMatcher(value):
	case value.Is(document.Array):
		for i, item := range value.Children {
			paths = literalPaths(paths, append(path, pathStep{index: i}), item)
		}
	case value.Is(document.Object):
		for _, member := range value.Children {
			paths = literalPaths(paths, append(path, pathStep{member.Key, -1}), member)
		}
	default:
		paths = append(paths, slices.Clone(path))
	}
	return paths
}

// literalsOf is equal for two values if they agree at the group's paths. It may be equal for others too.
func (g *group) literalsOf(root *document.Value) string {
	var key strings.Builder
	for _, path := range g.paths {
		if value := follow(root, path); value != nil {
			key.WriteString(scalarText(value))
		}
		key.WriteByte(0)
	}
	return key.String()
}

func follow(value *document.Value, path []pathStep) *document.Value {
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
