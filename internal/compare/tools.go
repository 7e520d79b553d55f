package compare

import (
	"cmp"
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
)

func toolName(tool *kernel.Tool) string { return tool.Name }

func (c *comparison) compareTools() {
	for _, old := range missingFrom(c.pkg.Tools, c.old.Tools, toolName) {
		c.broke(ruleToolRemoved, c.versionPlace(), "keep "+diag.Printable(old.Path), "the tool %s is gone", diag.Quote(old.Name))
		c.removed.add("tool", old.Name, "")
	}
	earlier, highestRisk := indexBy(c.old.Tools, toolName), risk("write")
	for _, old := range c.old.Tools {
		highestRisk = max(highestRisk, risk(old.Category))
	}
	for _, tool := range c.pkg.Tools {
		switch old := earlier[tool.Name]; {
		case tool.InputSchema == nil: // which has its own finding
		case old == nil:
			if risk(tool.Category) > highestRisk {
				c.reaches(ruleCategory, categoryPlace(tool), "the new tool %s has the category %q, which is riskier than any before", diag.Quote(tool.Name), tool.Category)
			}
		case old.InputSchema == nil:
			c.unsure(tool.Document.Opening(), "the earlier %s cannot be read, so it was not compared", diag.Printable(tool.Path))
		default:
			c.compareArguments(old, tool)
			c.compareSafeguards(old, tool)
		}
	}
}

func (c *comparison) compareArguments(old, tool *kernel.Tool) {
	for _, change := range findNarrowings(old.InputSchema, tool.InputSchema) {
		message := "the input of " + diag.Quote(tool.Name) + " " + change.Message
		if change.Path != "" {
			message = "the argument " + diag.Quote(change.Path) + " of " + diag.Quote(tool.Name) + " " + change.Message
		}
		switch change.Kind {
		case kindRemoved, kindDropped:
			c.broke(ruleArgumentRemoved, change.Place, "keep it, beside any new name", "%s", message)
			c.removed.add("argument", change.Property, tool.Name)
		case kindRequired:
			c.broke(ruleArgumentRequired, change.Place, "make it optional", "%s", message)
		case kindNarrowed:
			c.broke(ruleArgumentNarrowed, change.Place, "accept what it did before", "%s", message)
		case kindDoubt:
			c.unsure(change.Place, "%s", message)
		}
	}
}

// compareSafeguards compares what decides who may call a tool, and which calls need consent.
func (c *comparison) compareSafeguards(old, tool *kernel.Tool) {
	subject, before, after := "the tool "+diag.Quote(tool.Name), old.Document.Get("x-neuralis"), tool.Document.Get("x-neuralis")
	if after == nil {
		return
	}
	c.compareGates(subject, requiredFeatures(before), requiredFeatures(after), nearest(after, "requires", "features"))
	if old.Category != "" && risk(tool.Category) > risk(old.Category) {
		c.reaches(ruleCategory, categoryPlace(tool), "%s has gone from the category %q to %q", subject, old.Category, tool.Category)
	}
	for _, key := range missingFrom(names(after.Get("askOnKeys")), names(before.Get("askOnKeys")), nameOf) {
		if tool.Document.Get("properties", key.Name) != nil {
			c.reaches(ruleGateRemoved, nearest(after, "askOnKeys"), "%s no longer asks for approval when it is given %s", subject, diag.Quote(key.Name))
		}
	}
}

// risk ranks a category, from 0 for "read". It is -1 for none.
func risk(category string) int {
	return slices.Index(kernel.ToolCategories, category)
}

func categoryPlace(tool *kernel.Tool) diag.Place {
	return tool.Document.Get("x-neuralis", "annotations", "category").Place
}

// nearest returns the place of the deepest key on a path that is there: the place for what is missing below it.
func nearest(value *document.Value, keys ...string) diag.Place {
	for _, key := range keys {
		if value.Get(key) == nil {
			break
		}
		value = value.Get(key)
	}
	return cmp.Or(value.KeyPlace, value.Opening())
}

var (
	textTool = example.WithProperty(`{"type": "string"}`)

	ruleToolRemoved = diag.Define(diag.Rule{
		ID: "breaking/tool-removed", Basis: diag.Advice, Check: diag.Error, Command: againstOld,
		Summary:     "A tool is gone",
		Explanation: "Agents, workflows and other packages call a tool by name, so a renamed tool is a removed one.",
		Failing:     twoReleases(textTool, plainManifest),
		Passing:     twoReleases(plainManifest, textTool),
	})
	ruleArgumentRemoved = diag.Define(diag.Rule{
		ID: "breaking/argument-removed", Basis: diag.Advice, Check: diag.Error, Command: againstOld,
		Summary:     "An argument is gone",
		Explanation: "A call that still passes it is refused or, in an open object, is not heard.",
		Failing:     twoReleases(textTool, textTool.Replacing(`"text"`, `"message"`)),
		Passing:     twoReleases(textTool, textTool.Replacing(`"text"`, `"message": {"type": "string"}, "text"`)),
	})
	ruleArgumentRequired = diag.Define(diag.Rule{
		ID: "breaking/argument-required", Basis: diag.Advice, Check: diag.Error, Command: againstOld,
		Summary:     "An argument has become required",
		Explanation: "A call that leaves it out is refused.",
		Failing:     twoReleases(example.Tool("", ""), textTool.Replacing(`"properties"`, `"required": ["text"], "properties"`)),
		Passing:     twoReleases(example.Tool("", ""), textTool),
	})
	ruleArgumentNarrowed = diag.Define(diag.Rule{
		ID: "breaking/argument-narrowed", Basis: diag.Advice, Check: diag.Error, Command: againstOld,
		Summary:     "An argument takes fewer values",
		Explanation: "Its type, enum, range, length or shape refuses a value that passed before.",
		Failing:     twoReleases(example.WithProperty(`{"enum": ["hi", "bye"]}`), example.WithProperty(`{"enum": ["hi"]}`)),
		Passing:     twoReleases(example.WithProperty(`{"enum": ["hi", "bye"]}`), textTool),
	})
	ruleCategory = diag.Define(diag.Rule{
		ID: "reach/category", Basis: diag.Advice, Check: diag.Warning, Command: againstOld,
		Summary: "A tool has a riskier category",
		Explanation: "The order is read, write, execute, network, machine, credential, admin, unknown. " +
			"A new tool is reported if it is riskier than write and than every earlier tool.",
		Failing: twoReleases(textTool, textTool.Replacing(`"read"`, `"write"`)),
		Passing: twoReleases(textTool.Replacing(`"read"`, `"write"`), textTool),
	})
)
