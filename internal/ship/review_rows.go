package ship

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"neuralis/internal/build"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
)

// A Row is one heading of a review as people read it. Its lines hold the author's text as it is.
type Row struct {
	Label string
	Lines []string
}

// Rows words a review.
func (r *Review) Rows() []Row {
	rows := []Row{
		{"trust", []string{r.Trust.String()}},
		{"runtime", []string{cmp.Or(r.Runtime, "none")}},
		{"tools", grouped(r.Tools)},
		{"routes", r.routeLines()},
		{"features", grouped(map[string][]string{"provides": r.ProvidedFeatures, "uses": r.UsedFeatures})},
		{"role grants", grouped(r.RoleGrants)},
		{"credentials", r.Credentials},
		{"content", grouped(r.Content)},
		{"programs", r.Programs},
	}
	if r.Builder == build.LocalBuilder {
		rows = append(rows, Row{"warning", []string{ownFormat}})
	} else if r.Builder == build.NoBuilder && r.Runtime == kernel.WASM {
		rows = append(rows, Row{"note", []string{"there is no module, so its code runs only once it is built"}})
	}
	if r.Errors > 0 {
		warning := fmt.Sprintf("the host would refuse it at this tier, for %s; run `neuralis validate` on its files", diag.Count(r.Errors, "error"))
		rows = append(rows, Row{"warning", []string{warning}})
	}
	return rows
}

func (r *Review) routeLines() []string {
	var lines []string
	for _, route := range r.Routes {
		lines = append(lines, fmt.Sprintf("%s %s (%s)", strings.Join(route.Methods, ","), route.Pattern, cmp.Or(route.Feature, "open to anyone")))
	}
	if r.RoutesUnreadable {
		lines = append(lines, "perhaps others: the built routes are in a form that neuralis cannot read")
	}
	return lines
}

// grouped gives a line for each group that has names.
func grouped(groups map[string][]string) []string {
	var lines []string
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		if names := groups[group]; len(names) > 0 {
			lines = append(lines, group+": "+strings.Join(names, ", "))
		}
	}
	return lines
}
