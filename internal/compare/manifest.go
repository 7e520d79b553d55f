package compare

import (
	"cmp"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
)

func (c *comparison) compareManifests() {
	before, after := c.old.Definition, c.pkg.Definition
	if id := declaredID(c.pkg); id != nil && declaredID(c.old) != nil && c.pkg.ID != c.old.ID {
		c.broke(rulePackageRemoved, id.Place, "keep the id, by which the host and other packages know it",
			"the package %s is gone: its id is now %s", diag.Quote(c.old.ID), diag.Quote(c.pkg.ID))
	}
	c.compareGates("the package", names(before.Get("requires", "accessFeature")), names(after.Get("requires", "accessFeature")), c.inManifest("requires"))
	for _, feature := range missingFrom(c.pkg.Provided, c.old.Provided, func(feature kernel.Feature) string { return feature.ID }) {
		c.broke(ruleFeatureRemoved, c.inManifest("requires", "providesFeatures"), "keep it", "the provided feature %s is gone", diag.Quote(feature.ID))
		c.removed.add("feature", feature.ID, "")
	}
	commands := indexBy(before.Get("commands").Items(), idOf)
	for _, command := range after.Get("commands").Items() {
		if old := commands[idOf(command)]; old != nil {
			c.compareGates("the command "+diag.Quote(idOf(command)), requiredFeatures(old), requiredFeatures(command), nearest(command, "requires", "features"))
		}
	}
	c.compareSurfaces()
	c.compareManifestReach()
}

// declaredID returns nil for a package that takes its id from its folder's name, which differs between two copies.
func declaredID(pkg *kernel.Package) *document.Value {
	return cmp.Or(pkg.Definition.Get("id"), pkg.NPM.Get("name"))
}

func idOf(entry *document.Value) string { return entry.Get("id").Str() }

// inManifest returns the place of the deepest of the keys that the manifest has.
func (c *comparison) inManifest(keys ...string) diag.Place {
	if c.pkg.Definition == nil {
		return c.versionPlace()
	}
	return nearest(c.pkg.Definition, keys...)
}

// surfaceName is what others know a surface by: a widget's type, and else the id.
func surfaceName(surface *kernel.Surface) string {
	if surface.Kind == kernel.Widget {
		return "the widget " + diag.Quote(surface.Type)
	}
	return "the " + surface.Kind + " " + diag.Quote(surface.ID)
}

func (c *comparison) compareSurfaces() {
	current := indexBy(c.pkg.Surfaces, surfaceName)
	for _, old := range c.old.Surfaces {
		if surface := current[surfaceName(old)]; surface != nil {
			c.compareGates(surfaceName(old), requiredFeatures(old.Value), requiredFeatures(surface.Value), nearest(surface.Value, "requires", "features"))
		} else if old.Kind == kernel.Widget {
			c.broke(ruleWidgetRemoved, c.inManifest("app", "surfaces"), "keep a widget of that type", "%s is gone", surfaceName(old))
			c.removed.add("widget", old.Type, "")
		}
	}
}

var (
	boardWidget = example.BoardWidget("self-contained", "<p>Board</p>")

	ruleFeatureRemoved = diag.Define(diag.Rule{
		ID: "breaking/feature-removed", Basis: diag.Advice, Check: diag.Error, Command: againstOld,
		Summary:     "A provided feature is gone",
		Explanation: "Roles hold it, and other packages may require it.",
		Failing:     twoReleases(example.ProvidesRead(), example.ProvidesRead().Replacing("demo.read", "demo.view")),
		Passing:     twoReleases(example.ProvidesRead(), example.ProvidesRead().Replacing(`"demo.read"`, `"demo.read", "demo.view"`)),
	})
	ruleWidgetRemoved = diag.Define(diag.Rule{
		ID: "breaking/widget-removed", Basis: diag.Advice, Check: diag.Error, Command: againstOld,
		Summary:     "A widget is gone",
		Explanation: "Dock entries and other packages open a widget by its type.",
		Failing:     twoReleases(boardWidget, plainManifest),
		Passing:     twoReleases(plainManifest, boardWidget),
	})
)
