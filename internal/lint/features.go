package lint

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"neuralis/internal/build/dist"
	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
)

const byRoute kernel.Referrer = "route"

// checkFeatures holds the features that the packages name to those that they, their dependencies and the host provide.
func checkFeatures(subjects []*subject) {
	provided, used := map[string]bool{"*": true}, map[string]bool{}
	for _, id := range hostFeatures {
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
	known := sync.OnceValue(func() []string { return slices.Collect(maps.Keys(provided)) })
	for _, s := range subjects {
		fromDependencies := sync.OnceValue(s.dependencyFeatures)
		for _, use := range s.featureUses() {
			if !provided[use.ID] && !slices.Contains(fromDependencies(), use.ID) && !s.reported(use.Place) {
				s.reportUnprovided(use, slices.Concat(known(), fromDependencies()))
			}
		}
		if s.routesUnread || s.hasUnreadFiles() {
			continue
		}
		for _, feature := range s.Provided {
			if !used[feature.ID] && !s.reported(feature.Place) && !s.hostCodeNames(feature.ID) && !s.shippedRoutesName(feature.ID) {
				s.findings.Add(diag.FeatureUnused.At(feature.Place, "the feature %s is provided, and nothing requires it", diag.Quote(feature.ID)).
					WithHint("require it where it should gate (a tool's requires.features, a route's feature, a skill's requiredFeatures), or remove it"))
			}
		}
	}
}

func (s *subject) featureUses() []kernel.FeatureUse {
	uses := slices.Clone(s.FeatureUses)
	for _, route := range s.routes {
		if route.Feature != "" {
			uses = append(uses, kernel.FeatureUse{ID: route.Feature, Place: route.FeaturePlace, By: byRoute})
		}
	}
	return uses
}

// reportUnprovided only suggests: another id would change who has access.
func (s *subject) reportUnprovided(use kernel.FeatureUse, known []string) {
	successor, retired := successorOf(use.ID)
	switch {
	case retired && successor == "":
		s.findings.Add(diag.FeatureRetired.At(use.Place, "the host has deleted the feature %s, so only an owner holds it", diag.Quote(use.ID)).
			WithHint("it has no successor; require a feature that the package provides"))
	case retired:
		s.findings.Add(diag.FeatureRetired.At(use.Place, "the host has retired the feature %s for %s", diag.Quote(use.ID), diag.Quote(successor)).
			WithHint("write %s; only an owner holds the old id", diag.Quote(successor)))
	case strings.HasPrefix(use.ID, "platform.") && diag.DidYouMean(use.ID, known) == "":
		// The host has more of these than are public.
	default:
		s.findings.Add(diag.FeatureUnknown.At(use.Place, "this %s names the feature %s, which nothing provides", use.By, diag.Quote(use.ID)).
			WithHint("%sif it is the package's own, add it to requires.providesFeatures; if another package's, check both in one run", diag.DidYouMean(use.ID, known)))
	}
}

// hasUnreadFiles reports whether a file that could have named a feature was too broken to read.
func (s *subject) hasUnreadFiles() bool {
	return slices.ContainsFunc(s.Tools, func(tool *kernel.Tool) bool { return tool.Document == nil }) ||
		slices.ContainsFunc(s.Workflows, func(workflow *kernel.Workflow) bool { return workflow.Document == nil })
}

// dependencyFeatures lists what the package's installed dependencies provide.
func (s *subject) dependencyFeatures() []string {
	var ids []string
	for _, kind := range []string{"dependencies", "peerDependencies", "optionalDependencies", "devDependencies"} {
		for _, name := range s.NPM.Get(kind).Keys() {
			ids = append(ids, installedFeatures(s.Dir, name)...)
		}
	}
	return ids
}

func installedFeatures(dir, name string) []string {
	if dir = bundler.Installed(dir, name); dir == "" || !kernel.HasManifest(dir) {
		return nil
	}
	dependency, err := kernel.Load(dir, kernel.FirstParty)
	if err != nil {
		return nil
	}
	var ids []string
	for _, feature := range dependency.Provided {
		ids = append(ids, feature.ID)
	}
	return ids
}

// shippedRoutesName reports whether a module that comes without its source lists the id among its routes.
// Another builder's routes.json has a form of its own, so it is only searched.
func (s *subject) shippedRoutesName(id string) bool {
	if !s.handlers.Empty() {
		return false
	}
	source := s.readInside(s.Abs(dist.Folder + "/" + dist.RoutesFile))
	return source != nil && strings.Contains(source.Text, document.QuoteJSON(id))
}

// hostCodeNames reports whether code that runs in the host's own process has the id as a string.
// Such code can test a feature itself, which a guest cannot.
func (s *subject) hostCodeNames(id string) bool {
	if s.Runtime.Type != kernel.Node && s.AppModule == nil {
		return false
	}
	found := false
	for _, folder := range []string{"src", "app"} {
		_ = filepath.WalkDir(s.Abs(folder), func(path string, _ fs.DirEntry, _ error) error {
			if !found && slices.Contains([]string{".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs"}, filepath.Ext(path)) {
				source := document.Read(path, new(diag.List))
				found = source != nil && (strings.Contains(source.Text, `"`+id+`"`) || strings.Contains(source.Text, "'"+id+"'"))
			}
			return nil
		})
	}
	return found
}
