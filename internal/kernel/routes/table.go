package routes

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/diag"
)

// Methods are the exports of a route file that handle requests.
var Methods = []string{"GET", "POST", "PUT", "PATCH", "DELETE"}

// IsMethod reports whether a route can be called with a method. Those that no handler can have get a 405.
func IsMethod(method string) bool {
	return slices.Contains(Methods, method) || slices.Contains([]string{"HEAD", "OPTIONS", "TRACE", "CONNECT"}, method)
}

// Wildcard is the last segment of a pattern that takes the rest of the path, and the name of that parameter.
const Wildcard = "*"

// A Route is what one route file declares.
type Route struct {
	Pattern string   `json:"pattern"`
	Feature string   `json:"feature,omitempty"` // "" for a route that anyone may call
	Methods []string `json:"methods"`
	File    string   `json:"file"` // relative to the package, with forward slashes

	// The places of the two values. They are nowhere in a route that came from routes.json.
	PatternPlace, FeaturePlace diag.Place `json:"-"`
}

// A Table is routes in the order in which they are tried.
type Table []Route

// A Match is the route that answers a request.
type Match struct {
	Route  Route
	Params map[string]string
}

// Segments splits a pattern or a path. Slashes at the ends, and doubled ones, count for nothing.
func Segments(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

// Match finds the first route with the path, given as decoded segments, and the method.
// If there is none, allowed lists the methods that the path does have: none means 404, and some 405.
func (t Table) Match(method string, path []string) (match *Match, allowed []string) {
	for _, route := range t {
		params, ok := matchPattern(Segments(route.Pattern), path)
		if !ok {
			continue
		}
		if slices.Contains(route.Methods, method) {
			return &Match{route, params}, nil
		}
		allowed = append(allowed, route.Methods...)
	}
	return nil, inMethodOrder(allowed)
}

func inMethodOrder(names []string) []string {
	return slices.DeleteFunc(slices.Clone(Methods), func(method string) bool { return !slices.Contains(names, method) })
}

func matchPattern(pattern, path []string) (map[string]string, bool) {
	params := map[string]string{}
	for i, segment := range pattern {
		switch {
		case segment == Wildcard:
			params[Wildcard] = strings.Join(path[i:], "/")
			return params, i == len(pattern)-1
		case i == len(path):
			return nil, false
		case segment[0] == ':':
			params[segment[1:]] = path[i]
		case segment != path[i]:
			return nil, false
		}
	}
	return params, len(pattern) == len(path)
}

// comparePatterns puts a literal segment before a parameter, and that before the wildcard, from the left.
func comparePatterns(a, b Route) int {
	key := func(segment string) string {
		switch {
		case segment == Wildcard:
			return "2"
		case segment[0] == ':':
			return "1"
		}
		return "0" + segment
	}
	return slices.CompareFunc(Segments(a.Pattern), Segments(b.Pattern), func(x, y string) int { return cmp.Compare(key(x), key(y)) })
}

// Encode gives the text of routes.json.
func (t Table) Encode() []byte {
	text, _ := json.MarshalIndent(append(Table{}, t...), "", "  ") // strings cannot fail
	return append(text, '\n')
}

// Decode reads routes.json.
func Decode(text []byte) (Table, error) {
	var table Table
	if err := json.Unmarshal(text, &table); err != nil {
		return nil, fmt.Errorf("routes.json is not a list of routes: %w", err)
	}
	if table == nil || slices.ContainsFunc(table, func(route Route) bool { return route.File == "" || len(route.Methods) == 0 }) {
		return nil, errors.New("routes.json is not a list of routes, each with a file and methods")
	}
	return table, nil
}
