package ship

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"path/filepath"
	"slices"

	"neuralis/internal/archive"
	"neuralis/internal/build"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/vfs"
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
	// The folder exists only in the overlay, where its dot-file keeps it even if the archive is empty.
	dir := vfs.RealPath(filepath.Join(string(filepath.Separator), "neuralis-"+rand.Text(), folderName(verified)))
	overlay := vfs.Overlay{filepath.Join(dir, ".neuralis-verified"): ""}
	for _, file := range verified.Files {
		overlay[filepath.Join(dir, file.Path)] = string(file.Data)
	}
	pkg, err := kernel.Load(ctx, vfs.New(overlay), dir, kernel.Declared)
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
