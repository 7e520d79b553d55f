package compare

import (
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
)

func nameOf(named kernel.Named) string { return named.Name }

// names returns a string, or the strings of a list, with their places.
func names(value *document.Value) (found []kernel.Named) {
	for _, item := range append([]*document.Value{value}, value.Items()...) {
		if item.Str() != "" {
			found = append(found, kernel.Named{Name: item.Text, Place: item.Place})
		}
	}
	return found
}

func requiredFeatures(owner *document.Value) []kernel.Named {
	return names(owner.Get("requires", "features"))
}

// compareGates compares the features that a caller needs. A feature that is no longer needed is reported at place.
func (c *comparison) compareGates(subject string, before, after []kernel.Named, place diag.Place) {
	for _, feature := range missingFrom(before, after, nameOf) {
		c.broke(ruleFeatureRequired, feature.Place, "leave the gate as it was", "%s now needs the feature %s", subject, diag.Quote(feature.Name))
	}
	for _, feature := range missingFrom(after, before, nameOf) {
		c.reaches(ruleGateRemoved, place, "%s no longer needs the feature %s", subject, diag.Quote(feature.Name))
	}
}

func contributions(pkg *kernel.Package) []*kernel.Markdown {
	return slices.Concat(pkg.Skills, pkg.Instructions, pkg.Rules, pkg.Agents, pkg.Docs)
}

// compareContent compares the markdown contributions and the workflows.
func (c *comparison) compareContent() {
	key := func(file *kernel.Markdown) string { return file.Group + " " + string(file.Category) + " " + file.ID }
	earlier := indexBy(contributions(c.old), key)
	for _, file := range contributions(c.pkg) {
		if file.Source == nil {
			continue
		}
		subject, old := "the "+string(file.Category)+" "+diag.Quote(file.ID), earlier[key(file)]
		if old == nil {
			old = &kernel.Markdown{}
		} else if old.Source != nil {
			c.compareGates(subject, markdownGate(old), markdownGate(file), headOf(file, "requiredFeatures"))
		}
		c.compareSkillReach(subject, old, file)
	}
	workflows := indexBy(c.old.Workflows, func(workflow *kernel.Workflow) string { return workflow.ID })
	for _, workflow := range c.pkg.Workflows {
		if workflow.Document == nil {
			continue
		}
		subject, before := "the workflow "+diag.Quote(workflow.ID), (*document.Value)(nil)
		if old := workflows[workflow.ID]; old != nil && old.Document != nil {
			before = old.Document
			c.compareGates(subject, requiredFeatures(before), requiredFeatures(workflow.Document), nearest(workflow.Document, "requires", "features"))
		}
		c.compareCredentials(subject, names(before.Get("requiredCredentials")), names(workflow.Document.Get("requiredCredentials")))
	}
}

// markdownGate returns the features that the host reads as the file's gate.
func markdownGate(file *kernel.Markdown) []kernel.Named {
	if len(file.Features) == 0 {
		return nil
	}
	return names(file.Frontmatter.Get("requiredFeatures"))
}

// headOf returns the place of a key of the frontmatter, or else the file's first line.
func headOf(file *kernel.Markdown, key string) diag.Place {
	if member := file.Frontmatter.Get(key); member != nil {
		return member.KeyPlace
	}
	return file.Source.Span(file.Source.Line(1))
}

var (
	gatedTool = example.Tool("", `"requires": {"features": ["files.read"]}`)

	ruleFeatureRequired = diag.Define(diag.Rule{
		ID: "breaking/feature-required", Basis: diag.Advice, Check: diag.Error, Command: againstOld,
		Summary:     "Something needs a feature that it did not need",
		Explanation: "Whoever lacks the feature loses the tool, route, surface, command, markdown file, workflow or whole package.",
		Failing:     twoReleases(example.Tool("", ""), gatedTool),
		Passing:     twoReleases(gatedTool, gatedTool),
	})
	ruleGateRemoved = diag.Define(diag.Rule{
		ID: "reach/gate-removed", Basis: diag.Advice, Check: diag.Warning, Command: againstOld,
		Summary:     "A gate is gone",
		Explanation: "Callers without the feature now get through, or an argument of askOnKeys no longer makes a call ask for approval.",
		Failing:     twoReleases(gatedTool, example.Tool("", "")),
		Passing:     twoReleases(gatedTool, gatedTool),
	})
)
