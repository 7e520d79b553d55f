package lint

import (
	"context"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"neuralis/internal/build"
	"neuralis/internal/build/bundle"
	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/jsast"
	"neuralis/internal/kernel"
)

// checkFeatures holds the features that the packages name to those that they, their dependencies and the host provide.
func checkFeatures(ctx context.Context, subjects []*subject) {
	provided, used := map[string]bool{"*": true}, map[string]bool{}
	for _, id := range HostFeatures {
		provided[id] = true
	}
	for _, s := range subjects {
		for _, feature := range s.Provided {
			provided[feature.ID] = true
		}
		for _, use := range s.featureUses() {
			used[use.ID] = true
		}
	}
	for _, s := range subjects {
		if s.hasUnreadManifest() {
			continue
		}
		// Dependencies are loaded only if the run's own packages lack a feature.
		known := sync.OnceValue(func() map[string]bool {
			ids := maps.Clone(provided)
			for _, dependency := range s.Dependencies(ctx) {
				for _, feature := range dependency.Provided {
					ids[feature.ID] = true
				}
			}
			return ids
		})
		for _, use := range s.featureUses() {
			if !provided[use.ID] && !known()[use.ID] && !s.reported(use.Place) {
				s.reportUnprovided(use, maps.Keys(known()))
			}
		}
		if s.hasUnreadFiles() {
			continue
		}
		for _, feature := range s.Provided {
			if !used[feature.ID] && !s.reported(feature.Place) && !s.hostCodeNames(feature.ID) && !s.shippedRoutesName(feature.ID) {
				s.findings.Add(ruleFeatureUnused.At(feature.Place, "the feature %s is provided, and nothing requires it", diag.Quote(feature.ID)).
					WithHint("require it where it should gate (a tool's requires.features, a route's feature, a skill's requiredFeatures), or remove it"))
			}
		}
	}
}

func (s *subject) featureUses() []kernel.FeatureUse {
	uses := slices.Clone(s.FeatureUses)
	for _, route := range s.routes {
		if route.Feature != "" {
			uses = append(uses, kernel.FeatureUse{ID: route.Feature, Place: route.FeaturePlace, By: "route"})
		}
	}
	return uses
}

// reportUnprovided only suggests: another id would change who has access.
func (s *subject) reportUnprovided(use kernel.FeatureUse, known iter.Seq[string]) {
	successor, retired := successorOf(use.ID)
	switch {
	case retired && successor == "":
		s.findings.Add(ruleFeatureRetired.At(use.Place, "the host has deleted the feature %s, so only an owner holds it", diag.Quote(use.ID)).
			WithHint("it has no successor; require a feature that the package provides"))
	case retired:
		s.findings.Add(ruleFeatureRetired.At(use.Place, "the host has retired the feature %s for %s", diag.Quote(use.ID), diag.Quote(successor)).
			WithHint("write %s; only an owner holds the old id", diag.Quote(successor)))
	case strings.HasPrefix(use.ID, "platform.") && diag.Nearest(use.ID, HostFeatures, 1) == nil:
		// The host has more of these than are public.
	default:
		s.findings.Add(ruleFeatureUnknown.At(use.Place, "this %s names the feature %s, which nothing provides", use.By, diag.Quote(use.ID)).
			WithHint("if it is the package's own, add it to requires.providesFeatures; if another package's, check both in one run").
			Suggest(use.ID, s.speller.Nearest(use.ID, known)...))
	}
}

// hasUnreadManifest reports whether the manifest is too broken to say what the package provides.
func (s *subject) hasUnreadManifest() bool {
	return s.Definition == nil && (s.NPM == nil && s.Files.Present(s.Abs(kernel.NPMManifest)) || s.Files.Present(s.Abs(kernel.FlatManifest)))
}

// hasUnreadFiles reports whether a file that could have named a feature was too broken to read.
func (s *subject) hasUnreadFiles() bool {
	return len(s.routes) < len(s.handlers.Routes) ||
		slices.ContainsFunc(s.Tools, func(tool *kernel.Tool) bool { return tool.Document == nil }) ||
		slices.ContainsFunc(s.Workflows, func(workflow *kernel.Workflow) bool { return workflow.Document == nil })
}

// Dependencies loads the installed dependencies that are packages for the host.
func (s *subject) Dependencies(ctx context.Context) (packages []*kernel.Package) {
	for _, kind := range bundle.DependencyKinds {
		for _, name := range s.NPM.Get(kind).Keys() {
			dir := bundler.Installed(s.Dir, name)
			if dir == "" || !kernel.HasManifest(s.Files, dir) {
				continue
			}
			if dependency, err := kernel.Load(ctx, s.Files, dir, kernel.FirstParty); err == nil {
				packages = append(packages, dependency)
			}
		}
	}
	return packages
}

// shippedRoutesName reports whether a module that comes without its source lists the id among its routes.
// Another builder's routes.json has a form of its own, so it is only searched.
func (s *subject) shippedRoutesName(id string) bool {
	if !s.handlers.Empty() {
		return false
	}
	source := s.readInside(s.Abs(build.DistFolder + "/" + build.RoutesFile))
	return source != nil && strings.Contains(source.Text, document.QuoteJSON(id))
}

// hostCodeNames reports whether code that runs in the host's own process has the id as a string.
// Such code can test a feature itself, which a guest cannot.
func (s *subject) hostCodeNames(id string) bool {
	if s.Runtime.Type != kernel.Node && s.AppModule == nil {
		return false
	}
	for _, folder := range []string{"src", "app"} {
		for path := range s.Files.Walk(s.Abs(folder)) {
			if !jsast.IsScript(path) {
				continue
			}
			source := document.Read(s.Files, path, new(diag.List))
			if source != nil && (strings.Contains(source.Text, `"`+id+`"`) || strings.Contains(source.Text, "'"+id+"'")) {
				return true
			}
		}
	}
	return false
}

var (
	ruleFeatureUnknown = diag.Define(diag.Rule{
		ID: "feature/unknown", Basis: diag.Spec, Check: diag.Warning,
		Summary: "Nothing provides a feature that the package names",
		Explanation: "No role can be granted such a feature, so only an owner gets past the gate. The providers that count are the package, " +
			"the other packages of the same run, its installed dependencies and the host.",
		Failing: example.ProvidesRead().And(example.Tool("", `"requires": {"features": ["demo.raed"]}`)),
		Passing: example.ProvidesRead().And(example.Tool("", `"requires": {"features": ["demo.read"]}`)),
	})
	ruleFeatureUnused = diag.Define(diag.Rule{
		ID: "feature/unused", Basis: diag.Spec, Check: diag.Warning,
		Summary:     "Nothing requires a feature that the package provides",
		Explanation: "An admin can grant or withhold the feature, and neither changes anything. Often a gate was forgotten.",
		Failing:     example.ProvidesRead().And(example.Tool("", "")),
		Passing:     example.ProvidesRead().And(example.Tool("", `"requires": {"features": ["demo.read"]}`)),
	})
	ruleFeatureRetired = diag.Define(diag.Rule{
		ID: "feature/retired", Basis: diag.HostSource, Check: diag.Warning,
		Summary:     "The host has renamed or deleted a feature",
		Explanation: "The host migrated the grants of its roles, and not the packages that require the old id. Only an owner gets past such a gate.",
		Failing:     example.Tool("", `"requires": {"features": ["drive.read"]}`),
		Passing:     example.Tool("", `"requires": {"features": ["files.read"]}`),
	})
)
