package routes

import (
	"cmp"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/vfs"
)

// Read reads what the route files of the package in dir declare. A file with an error is not in the table,
// so a route is never there without the feature that its author meant it to have.
func Read(files *vfs.Files, dir string, names []string, findings *diag.List) Table {
	routes := make([]*Route, len(names))
	found := make([]diag.List, len(names))
	imports := &loader{files: files, dir: dir, byImport: map[importFrom]*module{}, byPath: map[string]*module{}}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range names {
		group.Go(func() error {
			routes[i] = readRoute(imports, file, &found[i])
			return nil
		})
	}
	_ = group.Wait() // no task gives an error
	var table Table
	for i, route := range routes {
		findings.Add(found[i]...)
		if route != nil && !found[i].HasErrors() {
			table = append(table, *route)
		}
	}
	// Patterns that match the same paths end up side by side, in the order of their files.
	slices.SortFunc(table, func(a, b Route) int { return cmp.Or(comparePatterns(a, b), cmp.Compare(a.File, b.File)) })
	reportClashes(table, findings)
	return table
}

func readRoute(imports *loader, file string, findings *diag.List) *Route {
	m := parseModule(imports.files, filepath.Join(imports.dir, file), findings)
	if m == nil {
		return nil
	}
	if m.commonJS != nil {
		findings.Add(ruleRouteNotStatic.At(m.place(m.commonJS), "CommonJS exports cannot be read without running the file").
			WithHint("write `export const pattern = '…'`, `export const feature = '…'` and `export function GET…`"))
		return nil
	}
	trace := &tracer{loader: imports}
	exports, opaque := trace.exportsOf(m, map[*module]bool{})
	if opaque != nil {
		findings.Add(ruleRouteNotStatic.At(m.place(opaque.at), "`export *` could hide a pattern or a feature, and the exports of %s cannot be read", diag.Quote(opaque.from)).
			WithHint("name what you export: export { GET } from %s", diag.Quote(opaque.from)))
		return nil
	}
	names := slices.Sorted(maps.Keys(exports))
	route := &Route{File: file, Methods: inMethodOrder(names)}
	if exports["pattern"] == nil {
		findings.Add(ruleRouteNoPattern.At(m.source.Span(0, 0), "the route exports no pattern").
			WithHint("add `export const pattern = %s`; if the file is not a route, start its name with _", diag.Quote(Name(file))))
		return nil
	}
	route.Pattern, route.PatternPlace = readString(trace, m, "pattern", exports["pattern"], findings)
	if exports["feature"] != nil {
		route.Feature, route.FeaturePlace = readString(trace, m, "feature", exports["feature"], findings)
	} else {
		reportUnseenFeature(trace, m, exports, findings)
	}
	if len(route.Methods) == 0 {
		findings.Add(ruleRouteNoMethod.At(route.PatternPlace, "the route exports no handler").
			WithHint("export a function named %s", diag.OneOf(Methods)))
	}
	return route
}

func readString(trace *tracer, m *module, name string, candidates []export, findings *diag.List) (string, diag.Place) {
	found := trace.exported(candidates)
	if found.problem == "" && name == "feature" && strings.TrimSpace(found.value) == "" {
		findings.Add(ruleRouteNotStatic.At(found.place, "feature is empty").
			WithHint("name a feature; for a route that anyone may call, remove the export"))
	}
	if found.problem != "" {
		place := found.place
		if own, ok := m.exports[name]; place.Source != m.source && ok {
			place = m.place(own.at)
		} else if place.Source != m.source {
			place = m.place(m.stars[0].at)
		}
		findings.Add(ruleRouteNotStatic.At(place, "%s %s", name, found.problem).
			WithHint("the host needs it before any code runs: write `export const %s = '…'` with a plain string", name))
	}
	return found.value, found.place
}

func reportClashes(sorted Table, findings *diag.List) {
	for i, route := range sorted {
		for j := i - 1; j >= 0 && comparePatterns(sorted[j], route) == 0; j-- {
			other := sorted[j]
			shared := slices.DeleteFunc(slices.Clone(route.Methods), func(method string) bool { return !slices.Contains(other.Methods, method) })
			if len(shared) > 0 {
				findings.Add(RuleRouteDuplicate.At(route.PatternPlace, "%s %s is claimed by both %s and %s",
					strings.Join(shared, ", "), diag.Quote(route.Pattern), diag.Quote(other.File), diag.Quote(route.File)).
					WithHint("change one pattern, or keep each method in one of the files; a parameter's name does not tell paths apart"))
				break
			}
		}
	}
}

var (
	ruleRouteNoPattern = diag.Define(diag.Rule{
		ID: "route/no-pattern", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: "build",
		Summary:     "A route exports no pattern",
		Explanation: "The pattern, not the file's name, says which paths a route answers.",
		Failing:     example.RouteSource(""),
		Passing:     example.RouteSource(example.ItemsPattern),
	})
	ruleRouteNoMethod = diag.Define(diag.Rule{
		ID: "route/no-method", Basis: diag.HostSource, Validate: diag.Error, Check: diag.Error, Command: "build",
		Summary:     "A route exports no handler",
		Explanation: "A route's handlers are its exports named GET, POST, PUT, PATCH and DELETE, in capitals.",
		Failing:     example.RouteSource(example.ItemsPattern).Replacing("GET", "get"),
		Passing:     example.RouteSource(example.ItemsPattern),
	})
	ruleRouteNotStatic = diag.Define(diag.Rule{
		ID: "route/not-static", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: "build",
		Summary:     "A route's pattern or feature is not a string constant",
		Explanation: "The host gates a route before any of its code runs, so both are read from the source. Each is a const with a plain string, in the file or imported by name.",
		Failing:     example.RouteSource(example.ItemsPattern + "export const feature = ['demo', 'read'].join('.');\n"),
		Passing:     example.RouteSource(example.ItemsPattern + "export const feature = 'demo.read';\n"),
	})
	RuleRouteDuplicate = diag.Define(diag.Rule{
		ID: "route/duplicate", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error, Command: "build",
		Summary:     "Two routes claim one path and method",
		Explanation: "Only one of them could ever answer, and it might be the one with the weaker gate.",
		Failing:     example.RouteSource(example.ItemsPattern).And(example.File("src/routes/other.ts", "export const pattern = 'items/:name';\n"+example.GetHandler)),
		Passing:     example.RouteSource(example.ItemsPattern).And(example.File("src/routes/other.ts", "export const pattern = 'items/new';\n"+example.GetHandler)),
	})
)
