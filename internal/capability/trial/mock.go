package trial

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/capability"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/safewrite"
)

const defaultVariant = "success"

// lacking lists the inline tools without a variant. A saved tool brings its own.
func lacking(manifest capability.Manifest) []capability.Tool {
	return slices.DeleteFunc(manifest.Tools(), func(tool capability.Tool) bool {
		return !tool.IsInline() || len(capability.Entries(manifest.Mocks(tool.Name()).Get("variants"))) > 0
	})
}

// MissingMocks reports each tool that a scenario could not answer for. Without scenarios, none needs a mock.
func MissingMocks(manifest capability.Manifest) (findings diag.List) {
	if len(manifest.Scenarios()) == 0 {
		return nil
	}
	for _, tool := range lacking(manifest) {
		findings.Add(ruleCapabilityMissingMock.At(cmp.Or(tool.Get("name"), tool.Value).Place, "the tool %s has no mock response", diag.Quote(tool.Name())).
			WithHint("run `neuralis capability test --generate`, or add a variant to testing.json"))
	}
	return findings
}

// GenerateMocks gives each tool that has no variant its first, and names those tools. The rest of the file stays as it is.
// A workspace with errors is left alone, but for those of egress, and references to variants, which this may supply.
func GenerateMocks(workspace *capability.Workspace) ([]string, error) {
	if slices.ContainsFunc(workspace.Findings, func(f diag.Finding) bool {
		return f.Severity == diag.Error && f.Rule != capability.RuleCapabilityTestingReference && f.Rule != capability.RuleCapabilityEgress
	}) {
		return nil, nil
	}
	manifest := workspace.Manifest
	captures := manifest.Captures()
	var names []string
	var variants []newVariant
	for _, tool := range lacking(manifest) {
		names = append(names, tool.Name())
		variants = append(variants, newVariant{tool.Name(), firstVariantName(manifest, tool), response(manifest, tool, captures[tool.Name()])})
	}
	if names == nil {
		return nil, nil
	}
	path, text, inline := filepath.Join(workspace.Dir, capability.TestingFile), "{\n  \"schema_version\": 1\n}\n", false
	if testing := manifest.Get("testing"); testing.Is(document.Object) {
		path, text, inline = testing.Place.Path(), testing.Place.Source.Text, testing.Place.Path() != path
	}
	text = withVariants(text, inline, variants[:1]) // after this, "tools" has an entry for the others to follow
	text = withVariants(text, inline, variants[1:])
	return names, safewrite.Write(path, []byte(text), 0o666)
}

// firstVariantName is the name that the testing section expects already, if it expects one.
func firstVariantName(manifest capability.Manifest, tool capability.Tool) string {
	name := manifest.Mocks(tool.Name()).Get("default_variant").Str()
	for _, scenario := range manifest.Scenarios() {
		if scenario.Name == manifest.Get("testing", "default_scenario").Str() {
			name = cmp.Or(name, scenario.Get("tool_variants", tool.Name()).Str())
		}
	}
	return cmp.Or(name, defaultVariant)
}

// withVariants adds variants to the text of testing.json, or of capability.json where the section is inline.
func withVariants(text string, inline bool, variants []newVariant) string {
	testing := document.ParseValue("", []byte(text))
	if inline {
		testing = testing.Get("testing")
	}
	texts := map[diag.Edit][]string{} // by range, since new entries of "tools" all go in at one
	for _, variant := range variants {
		edit := variant.insertInto(testing)
		span := diag.Edit{Start: edit.Start, End: edit.End}
		texts[span] = append(texts[span], edit.Text)
	}
	var edits []diag.Edit
	for edit, parts := range texts {
		edit.Text = strings.Join(parts, "")
		edits = append(edits, edit)
	}
	return document.Apply(text, edits...)
}

type newVariant struct {
	tool, name string
	response   *document.Value
}

// insertInto adds the variant to a testing section, with whatever containers it lacks on the way.
func (v newVariant) insertInto(testing *document.Value) diag.Edit {
	parent, path := testing, []string{"tools", v.tool, "variants", v.name}
	for len(path) > 1 {
		child := capability.FindEntry(parent, path[0])
		if !document.Present(child) {
			break
		}
		parent, path = child, path[1:]
	}
	added := v.response
	for _, key := range slices.Backward(append(path[1:], "response")) {
		wrapper := document.NewObject()
		document.SetMember(wrapper, key, added)
		added = wrapper
	}
	if parent.Is(document.Array) {
		added.Children = slices.Insert(added.Children, 0, &document.Value{Kind: document.String, Key: "name", Text: path[0]})
	}
	if null := parent.Get(path[0]); null != nil {
		return null.Replace(document.Compact(added))
	}
	return parent.Append(path[0], document.Compact(added))
}

var ruleCapabilityMissingMock = diag.Define(diag.Rule{
	ID: "capability/missing-mock", Basis: diag.Advice, Validate: diag.Warning, Check: diag.Warning, Command: example.TestCapability,
	Summary:     "A capability has scenarios, and a tool without a mock response",
	Explanation: "No scenario can answer a call of that tool. `neuralis capability test --generate` writes a response from its contract.",
	Failing:     example.ManualTool("").And(example.File("testing.json", `{"schema_version": 1, "scenarios": {"usual": {}}}`)),
	Passing:     example.Mocked(`{"id": "A-1"}`),
})
