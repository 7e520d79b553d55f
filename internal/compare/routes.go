package compare

import (
	"cmp"
	"slices"
	"strings"

	"neuralis/internal/build"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/routes"
)

// routesOf reads a package's routes from their source or, where it ships none, from routes.json.
// It also returns the files that could not be read.
func routesOf(pkg *kernel.Package) (table routes.Table, unread []string) {
	handlers, _ := pkg.Handlers()
	if pkg.Runtime.Type == kernel.Node {
		handlers = pkg.NodeHandlers()
	}
	if built := build.DistFolder + "/" + build.RoutesFile; handlers.Empty() && pkg.Runtime.Type == kernel.WASM && pkg.Files.Exists(pkg.Abs(built)) {
		text, _ := pkg.Files.ReadFile(pkg.Abs(built), document.MaxFileSize) // no text is no table either
		table, err := routes.Decode([]byte(text))
		if err != nil {
			return nil, []string{built}
		}
		return table, nil
	}
	table = routes.Read(pkg.Files, pkg.Dir, handlers.Routes, new(diag.List))
	read := indexBy(table, fileOf)
	return table, slices.DeleteFunc(slices.Clone(handlers.Routes), func(file string) bool { return read[file].File != "" })
}

func fileOf(route routes.Route) string { return route.File }

// shapeOf is the same for patterns that match the same paths.
func shapeOf(route routes.Route) string {
	segments := routes.Segments(route.Pattern)
	for i, segment := range segments {
		if segment[0] == ':' {
			segments[i] = ":"
		}
	}
	return strings.Join(segments, "/")
}

func endpoints(table routes.Table) map[[2]string]routes.Route {
	index := map[[2]string]routes.Route{}
	for _, route := range table {
		for _, method := range route.Methods {
			index[[2]string{method, shapeOf(route)}] = route
		}
	}
	return index
}

func (c *comparison) compareRoutes() {
	oldTable, oldUnread := routesOf(c.old)
	table, unread := routesOf(c.pkg)
	for _, file := range oldUnread {
		c.unsure(c.versionPlace(), "the earlier %s cannot be read, so it was not compared", diag.Printable(file))
	}
	earlier, current, byShape, byFile := endpoints(oldTable), endpoints(table), indexBy(table, shapeOf), indexBy(table, fileOf)
	tree := table.Tree()
	for _, old := range oldTable {
		subject := "the route " + diag.Quote(old.Pattern)
		var lost []string
		for _, method := range old.Methods {
			route, found := current[[2]string{method, shapeOf(old)}]
			if !found {
				route, found = successor(old, method, tree, earlier)
			}
			if found {
				c.compareGates(subject, c.routeGate(old), c.routeGate(route), c.routePlace(route))
			} else {
				lost = append(lost, method)
			}
		}
		switch route, kept := byShape[shapeOf(old)]; {
		case len(lost) == 0:
		case len(unread) > 0:
			c.unsure(diag.InFile(c.pkg.Abs(unread[0])), "%s may be gone: this file cannot be read", subject)
		case kept || len(lost) < len(old.Methods):
			c.broke(ruleMethodRemoved, c.routePlace(route), "keep the export", "%s no longer answers %s", subject, diag.Printable(strings.Join(lost, " or ")))
		default:
			c.broke(ruleRouteRemoved, c.routePlace(byFile[old.File]), "keep a route with that pattern", "%s is gone", subject)
			c.removed.add("route", strings.Join(routes.Segments(old.Pattern), "/"), "")
		}
	}
}

// successor finds a new route with a wider pattern, which answers every path of the old one.
func successor(old routes.Route, method string, tree *routes.Tree, earlier map[[2]string]routes.Route) (routes.Route, bool) {
	path := routes.Segments(old.Pattern)
	match, _ := tree.Along(path).Match(method, path)
	if match == nil {
		return routes.Route{}, false
	}
	_, existed := earlier[[2]string{method, shapeOf(match.Route)}]
	takesRest := func(route routes.Route) bool { return slices.Contains(routes.Segments(route.Pattern), routes.Wildcard) }
	return match.Route, !existed && (takesRest(match.Route) || !takesRest(old))
}

func (c *comparison) routePlace(route routes.Route) diag.Place {
	return cmp.Or(route.PatternPlace, c.versionPlace())
}

func (c *comparison) routeGate(route routes.Route) []kernel.Named {
	if route.Feature == "" {
		return nil
	}
	return []kernel.Named{{Name: route.Feature, Place: cmp.Or(route.FeaturePlace, c.versionPlace())}}
}

var (
	itemsRoute = example.RouteSource(example.ItemsPattern)
	withDelete = example.RouteSource(example.ItemsPattern + "export const DELETE = () => ({ status: 200 });\n")

	ruleRouteRemoved = diag.Define(diag.Rule{
		ID: "breaking/route-removed", Basis: diag.Advice, Check: diag.Error, Command: againstOld,
		Summary:     "A route is gone",
		Explanation: "Routes are paired by the paths that they match, so a renamed file or parameter is no change.",
		Failing:     twoReleases(itemsRoute, itemsRoute.Replacing("items/", "things/")),
		Passing:     twoReleases(itemsRoute, itemsRoute.Replacing(":id", ":key")),
	})
	ruleMethodRemoved = diag.Define(diag.Rule{
		ID: "breaking/method-removed", Basis: diag.Advice, Check: diag.Error, Command: againstOld,
		Summary:     "A route has lost a method",
		Explanation: "A request with that method gets status 405.",
		Failing:     twoReleases(withDelete, itemsRoute),
		Passing:     twoReleases(itemsRoute, withDelete),
	})
)
