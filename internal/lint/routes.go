package lint

import (
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/project"
)

// hostPath is the one path below a package's address that the host answers itself.
const hostPath = "app-scope"

func (s *subject) checkRoutes() {
	hasDuplicates := slices.ContainsFunc(s.findings, func(f diag.Finding) bool { return f.Rule == routes.RuleRouteDuplicate })
	if !hasDuplicates {
		s.checkRouteOrder()
	}
	ignoredFeature, longest := map[string]bool{}, 0
	for _, finding := range s.findings {
		if finding.Rule == routes.RuleRouteFeatureIgnored {
			ignoredFeature[finding.Place.Path()] = true
		}
	}
	for _, route := range s.routes {
		longest = max(longest, len(routes.Segments(route.Pattern)))
	}
	for _, route := range s.routes {
		pattern := diag.Quote(route.Pattern)
		if route.Feature == "" && !ignoredFeature[s.Abs(route.File)] {
			s.findings.Add(ruleCodeOpenRoute.At(s.placeOf(route), "the route %s has no feature, so every member of a project may call it", pattern).
				WithHint("gate it with `export const feature = '…'`; if it is meant to be open, say so in %s", project.OverridesFile))
		}
		if problem, hint := patternProblem(route.Pattern); problem != "" {
			s.findings.Add(ruleCodeDeadRoute.At(route.PatternPlace, "the pattern %s %s", pattern, problem).WithHint("%s", hint))
		} else if slices.Equal(routes.Segments(route.Pattern), []string{hostPath}) {
			s.findings.Add(ruleCodeShadowedRoute.At(route.PatternPlace, "the host answers %s itself, so the route is never called", pattern).
				WithHint("choose another path"))
		} else if method, by := shadowOf(s.routes, route, longest); by != nil && !hasDuplicates {
			s.findings.Add(ruleCodeShadowedRoute.At(route.PatternPlace, "%s %s is shadowed: %s and its like take every path first", method, pattern, diag.Quote(by.Pattern)).
				WithHint("a literal segment wins over :param, and that over *; remove this handler, or narrow %s", diag.Printable(by.File)))
		}
	}
}

// placeOf lies in the route's own file, even if its pattern is imported, so that an override can name the route.
func (s *subject) placeOf(route routes.Route) diag.Place {
	if file := s.Abs(route.File); route.PatternPlace.Path() != file {
		return diag.InFile(file)
	}
	return route.PatternPlace
}

func patternProblem(pattern string) (problem, hint string) {
	segments := routes.Segments(pattern)
	switch {
	case len(segments) == 0:
		return "can never match: a request has at least one segment after the package's id", `name a segment, such as "items"`
	case strings.Contains(pattern, "://") || len(segments) > 2 && segments[0] == "api" && segments[1] == "packages":
		return "can never match the address that it spells out", "write only what follows /api/packages/<id>/"
	case strings.ContainsAny(pattern, "?#"):
		return "can never match: a query or a fragment is no part of a path", "leave it out, and read req.query in the handler"
	case strings.TrimSpace(pattern) != pattern:
		return "can never match a path without its white space", "remove the white space"
	}
	for i, segment := range segments {
		switch {
		case segment == "." || segment == "..":
			return "can never match: clients remove " + diag.Quote(segment) + " from a path", "remove that segment"
		case segment == ":":
			return "has a parameter without a name", `name it, as in ":id"`
		case strings.Contains(segment, routes.Wildcard) && (segment != routes.Wildcard || i < len(segments)-1):
			return "can never match as meant: * is a wildcard only as the whole last segment", `use ":name" for one segment, or end the pattern with "/*"`
		case strings.ContainsAny(segment[:1], "{[<"):
			return "can never match as meant: " + diag.Quote(segment) + " is literal text", "write " + diag.Quote(":"+strings.Trim(segment, "{}[]<>."))
		}
	}
	if strings.HasPrefix(pattern, "/") {
		return "starts with a slash, which the host's patterns never do, and may not match there", "write " + diag.Quote(strings.TrimLeft(pattern, "/"))
	}
	return "", ""
}

// shadowOf gives a method of the route for which other routes take every path, and one of those routes.
// Only a wildcard can lose all its paths: any other pattern wins those that it spells most closely.
func shadowOf(table routes.Table, route routes.Route, longest int) (method string, by *routes.Route) {
	segments := routes.Segments(route.Pattern)
	if segments[len(segments)-1] != routes.Wildcard {
		return "", nil
	}
	// No other route has these segments as literals, so they stand for all the values of a parameter.
	const anyValue = "/"
	prefix := segments[:len(segments)-1]
	for i, segment := range prefix {
		if strings.HasPrefix(segment, ":") {
			prefix[i] = anyValue
		}
	}
nextMethod:
	for _, method := range route.Methods {
		for path := slices.Clone(prefix); len(path) <= longest; path = append(path, anyValue) {
			if len(path) == 0 {
				continue
			}
			match, _ := table.Match(method, path)
			if match == nil || match.Route.File == route.File {
				continue nextMethod
			}
			by = &match.Route
		}
		return method, by
	}
	return "", nil
}

// checkRouteOrder notes each route that shares a path with one that has another gate.
func (s *subject) checkRouteOrder() {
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

var (
	ruleCodeOpenRoute = diag.Define(diag.Rule{
		ID: "code/open-route", Basis: diag.Advice, Check: diag.Warning,
		Summary:     "A route has no feature",
		Explanation: "The host lets every member of the project call it. If that is meant, switch this lint off for the file, with the reason.",
		Failing:     example.RouteSource(example.ItemsPattern),
		Passing:     example.RouteSource(example.ItemsPattern + example.FilesGate),
	})
	ruleCodeDeadRoute = diag.Define(diag.Rule{
		ID: "code/dead-route", Basis: diag.Inference, Check: diag.Warning,
		Summary:     "A route's pattern can never match",
		Explanation: "A pattern is what follows /api/packages/<id>/: literal segments, :name for one segment, and a last * for the rest.",
		Failing:     example.RouteSource("export const pattern = 'items/{id}';\n" + example.FilesGate),
		Passing:     example.RouteSource(example.ItemsPattern + example.FilesGate),
	})
	ruleCodeShadowedRoute = diag.Define(diag.Rule{
		ID: "code/shadowed-route", Basis: diag.Inference, Check: diag.Warning,
		Summary:     "Something else answers every path of a route",
		Explanation: "The host answers app-scope itself. Among the package's own routes, a literal segment wins over :param, and that over *.",
		Failing:     example.RouteSource("export const pattern = 'app-scope';\n" + example.FilesGate),
		Passing:     example.RouteSource("export const pattern = 'scope';\n" + example.FilesGate),
	})
	ruleCodeRouteOrder = diag.Define(diag.Rule{
		ID: "code/route-order", Basis: diag.Inference, Check: diag.Note,
		Summary: "Two routes with different gates match one path",
		Explanation: "In the local sandbox a literal segment wins over :param, and that over *. The host's order is not public, " +
			"so there the other route, with its own feature, may answer.",
		Failing: exampleOverlap.And(example.RouteSource("export const pattern = 'items/new';\n" + example.FilesGate)),
		Passing: exampleOverlap.And(example.RouteSource("export const pattern = 'new-item';\n" + example.FilesGate)),
	})
)

var exampleOverlap = example.File("src/routes/one.ts",
	"export const pattern = 'items/:id';\nexport const feature = 'files.write';\nexport const GET = () => ({ status: 200 });")
