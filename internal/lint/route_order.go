package lint

import (
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/kernel/routes"
)

// checkRouteOrder notes each route that shares a path with one that has another gate.
func (s *subject) checkRouteOrder() {
	if s.hasDuplicateRoutes() {
		return
	}
	patterns := make([][]string, len(s.routes))
	var open []int // only a pattern with a parameter or a wildcard can match another's path
	for i, route := range s.routes {
		if patterns[i] = routes.Segments(route.Pattern); strings.ContainsAny(route.Pattern, ":"+routes.Wildcard) {
			open = append(open, i)
		}
	}
	for i, route := range s.routes {
		for _, j := range open {
			other := s.routes[j]
			if j > i && other.Feature != route.Feature && sharePath(patterns[i], patterns[j]) &&
				slices.ContainsFunc(route.Methods, func(method string) bool { return slices.Contains(other.Methods, method) }) {
				s.findings.Add(ruleCodeRouteOrder.At(route.PatternPlace, "%s and %s match one path and have different gates, and a host may try either first",
					diag.Quote(route.Pattern), diag.Quote(other.Pattern)).WithHint("give both one feature, or patterns that no path fits twice"))
				break
			}
		}
	}
}

func sharePath(a, b []string) bool {
	for i := range min(len(a), len(b)) {
		if a[i] == routes.Wildcard || b[i] == routes.Wildcard {
			return true
		}
		if a[i] != b[i] && a[i][0] != ':' && b[i][0] != ':' {
			return false
		}
	}
	// A wildcard also matches no segment.
	return len(a) == len(b) || len(a) > len(b) && a[len(b)] == routes.Wildcard || len(b) > len(a) && b[len(a)] == routes.Wildcard
}

var ruleCodeRouteOrder = diag.Define(diag.Rule{
	ID: "code/route-order", Basis: diag.Inference, Check: diag.Note,
	Summary: "Two routes with different gates match one path",
	Explanation: "In the local sandbox a literal segment wins over :param, and that over *. The host's order is not public, " +
		"so there the other route, with its own feature, may answer.",
	Failing: exampleOverlap.And(example.RouteSource("export const pattern = 'items/new';\n" + example.FilesGate)),
	Passing: exampleOverlap.And(example.RouteSource("export const pattern = 'new-item';\n" + example.FilesGate)),
})

var exampleOverlap = example.File("src/routes/one.ts",
	"export const pattern = 'items/:id';\nexport const feature = 'files.write';\nexport const GET = () => ({ status: 200 });")
