package routes_test

import (
	"fmt"
	"strings"
	"testing"

	"neuralis/internal/kernel/routes"
)

func TestMatch(t *testing.T) {
	files := map[string]string{}
	// Named so that the order of the files is the reverse of the right one.
	for i, route := range []string{"PUT *", "GET :kind/new", "GET a/*", "GET a/:id/*", "GET a/:id", "POST a/new", "GET a", "GET b/*/c"} {
		method, pattern, _ := strings.Cut(route, " ")
		files[fmt.Sprintf("src/routes/%d.ts", i)] = fmt.Sprintf("export const pattern = %q, %s = () => {};", pattern, method)
	}
	read, findings := read(t, files)
	table, err := routes.Decode(read.Encode())
	if err != nil || len(findings) > 0 {
		t.Fatal(err, findings)
	}
	for request, want := range map[string]string{
		"GET a":        "a map[]",
		"GET /a/":      "a map[]",
		"POST a/new":   "a/new map[]",
		"GET a/new":    "a/:id map[id:new]",
		"GET a/1/x/y":  "a/:id/* map[*:x/y id:1]",
		"GET c/new":    ":kind/new map[kind:c]",
		"PUT ":         "* map[*:]",
		"GET b/x/c":    "allows [PUT]",
		"DELETE a/new": "allows [GET POST PUT]",
	} {
		method, path, _ := strings.Cut(request, " ")
		match, allowed := table.Match(method, routes.Segments(path))
		got := fmt.Sprint("allows ", allowed)
		if match != nil {
			got = fmt.Sprint(match.Route.Pattern, " ", match.Params)
		}
		if inTree, _ := table.Tree().Along(routes.Segments(path)).Match(method, routes.Segments(path)); fmt.Sprint(inTree) != fmt.Sprint(match) {
			t.Errorf("%s gave %v in the tree, and %v in the table", request, inTree, match)
		}
		if got != want {
			t.Errorf("%s gave %s, want %s", request, got, want)
		}
	}
	if match, allowed := table[:1].Match("GET", []string{"A"}); match != nil || len(allowed) > 0 {
		t.Errorf("a path of no route gave %v, %v", match, allowed)
	}
}

func TestDecodeRefusesWhatIsNotATable(t *testing.T) {
	for _, text := range []string{"", "null", "{}", "[1]", "[null]", `[{"pattern": "a"}]`, `[{"file": "a.ts", "methods": ["GET"], "feature": 1}]`} {
		if table, err := routes.Decode([]byte(text)); err == nil {
			t.Errorf("%s gave %+v", text, table)
		}
	}
	if got := string(routes.Table(nil).Encode()); got != "[]\n" {
		t.Errorf("no routes are written as %q", got)
	}
}
