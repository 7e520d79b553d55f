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

// A row is one heading of a review as people read it. Its lines hold the author's text as it is.
type row struct {
	Label string
	Lines []string
}

// rows words a review.
func (r *Review) rows() []row {
	rows := []row{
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
		rows = append(rows, row{"warning", []string{ownFormat}})
	} else if r.Builder == build.NoBuilder && r.Runtime == kernel.WASM {
		rows = append(rows, row{"note", []string{"there is no module, so its code runs only once it is built"}})
	}
	if r.Errors > 0 {
		warning := fmt.Sprintf("the host would refuse it at this tier, for %s; run `neuralis validate` on its files", diag.Count(r.Errors, "error"))
		rows = append(rows, row{"warning", []string{warning}})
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

func reviewTable(rows []row, style diag.Style) string {
	var table strings.Builder
	for _, row := range rows {
		if len(row.Lines) == 0 {
			row.Lines = []string{"none"}
		}
		for _, line := range row.Lines {
			fmt.Fprintf(&table, "  %s %s\n", style.Faint(fmt.Sprintf("%-12s", row.Label)), diag.Printable(line))
			row.Label = ""
		}
	}
	return table.String()
}
