package ship

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/archive"
	"neuralis/internal/build"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/routes"
)

// A Review is what a package asks for, read from its verified files as the host would read them.
type Review struct {
	ID      string       `json:"id"`
	Version string       `json:"version"`
	Trust   kernel.Trust `json:"trust"` // as declared
	Runtime string       `json:"runtime"`
	// Builder made the module: "local" for one in this tool's own wire format, "host" or "other".
	Builder build.Maker `json:"builder,omitempty"`
	// Errors counts the reasons for which the host would refuse the package at that tier.
	Errors int `json:"errors"`

	Tools            map[string][]string `json:"tools"` // names by risk
	Routes           []Route             `json:"routes"`
	RoutesUnreadable bool                `json:"routesUnreadable,omitempty"` // there may be more than are listed

	ProvidedFeatures []string            `json:"providedFeatures"`
	UsedFeatures     []string            `json:"usedFeatures"`
	RoleGrants       map[string][]string `json:"roleGrants"` // features by role
	Credentials      []string            `json:"credentials"`

	// Content has, by kind, the ids of what reaches a model or a screen: skills, rules, widgets and the like.
	Content  map[string][]string `json:"content"`
	Programs []string            `json:"programs"` // the files with a run bit
}

// A Route is one that the package serves.
type Route struct {
	Pattern string   `json:"pattern"`
	Methods []string `json:"methods"`
	Feature string   `json:"feature"` // "" if anyone may call it
}

// inspect reviews a verified archive. It writes no file, and runs none.
func inspect(ctx context.Context, verified *archive.Verified) (*Review, error) {
	files, dir := archive.InMemory(folderName(verified), verified.Files)
	pkg, err := kernel.Load(ctx, files, dir, kernel.Declared)
	if err != nil {
		return nil, err
	}
	review := reviewOf(pkg)
	review.Builder = moduleMaker(pkg, verified.Files)
	for _, file := range verified.Files {
		if file.Executable {
			review.Programs = append(review.Programs, file.Path)
		}
	}
	return review, nil
}

// folderName matters to a package without a manifest, whose id is its folder's name.
func folderName(verified *archive.Verified) string {
	var described metadata
	if json.Unmarshal(verified.Metadata, &described) != nil || !kernel.IsValidID(described.ID) {
		return ArchiveKind
	}
	return filepath.Base(described.ID)
}

func reviewOf(pkg *kernel.Package) *Review {
	review := &Review{
		ID: pkg.ID, Version: pkg.Version, Trust: pkg.Trust, Runtime: pkg.Runtime.Type, Errors: pkg.Findings.Count(diag.Error),
		Tools: map[string][]string{}, RoleGrants: map[string][]string{}, Content: contentOf(pkg),
		Routes: []Route{}, ProvidedFeatures: []string{}, UsedFeatures: []string{}, Credentials: []string{}, Programs: []string{},
	}
	for _, tool := range pkg.Tools {
		risk := cmp.Or(tool.Category, "unknown")
		review.Tools[risk] = append(review.Tools[risk], tool.Name)
	}
	for _, feature := range pkg.Provided {
		review.ProvidedFeatures = append(review.ProvidedFeatures, feature.ID)
	}
	for _, use := range pkg.FeatureUses {
		review.UsedFeatures = append(review.UsedFeatures, use.ID)
	}
	for _, role := range pkg.Definition.Get("requires", "defaultRoleGrants").Members() {
		review.RoleGrants[role.Key] = role.Strings()
	}
	review.Credentials = append(review.Credentials, pkg.Credentials...)
	table, whole := routesOf(pkg)
	review.RoutesUnreadable = !whole
	for _, route := range table {
		review.Routes = append(review.Routes, Route{route.Pattern, route.Methods, route.Feature})
		if route.Feature != "" {
			review.UsedFeatures = append(review.UsedFeatures, route.Feature)
		}
	}
	slices.Sort(review.UsedFeatures)
	review.UsedFeatures = slices.Compact(review.UsedFeatures)
	return review
}

func contentOf(pkg *kernel.Package) map[string][]string {
	content := map[string][]string{}
	add := func(kind, id string) { content[kind] = append(content[kind], id) }
	for _, markdown := range slices.Concat(pkg.Skills, pkg.Instructions, pkg.Rules, pkg.Agents, pkg.Docs) {
		add(string(markdown.Category), markdown.ID)
	}
	for _, workflow := range pkg.Workflows {
		add("workflow", workflow.ID)
	}
	for _, surface := range pkg.Surfaces {
		add(surface.Kind, surface.ID)
	}
	return content
}

// routesOf prefers routes.json, by which the host gates. Another builder's may be unreadable to us; the source then stands in.
func routesOf(pkg *kernel.Package) (table routes.Table, whole bool) {
	text, readErr := pkg.Files.ReadFile(pkg.Abs(routesFile), archive.MaxSize)
	if table, err := routes.Decode([]byte(text)); readErr == nil && err == nil && pkg.Runtime.Type == kernel.WASM {
		return table, true
	}
	if pkg.Runtime.Type == "" {
		return nil, true
	}
	table, findings := pkg.Routes()
	return table, !findings.HasErrors() && readErr != nil && !pkg.Files.Exists(pkg.Abs("dist/src/routes"))
}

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
