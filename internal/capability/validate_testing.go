package capability

import (
	"cmp"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

const testingVersion = "1"

func (v *validator) checkTesting() {
	testing := v.must.Member(v.manifest.Value, "testing", document.Object)
	if version := testing.Get("schema_version"); version != nil && !document.Equal(version, document.NewNumber(testingVersion)) {
		v.add(ruleCapabilityShape.At(version.Place, `"schema_version" is %s, and this release reads %s`, version.Describe(), testingVersion).
			WithHint(`write "schema_version": %s, or upgrade neuralis`, testingVersion))
		return
	}
	v.checkKeys(testing, "schema_version", "default_scenario", "tools", "scenarios", "implementation_tests")
	for _, mocks := range v.entries(testing, "tools") {
		v.useTool(mocks.Name, mocks.namePlace())
		v.checkMocks(Tool{v.tools.byName[mocks.Name]}, mocks)
	}
	for _, scenario := range v.entries(testing, "scenarios") {
		v.checkScenario(scenario)
	}
	v.useEntry(v.must.Member(testing, "default_scenario", document.String), testing.Get("scenarios"), "scenario", `"scenarios"`)
	v.must.Items(v.must.Member(testing, "implementation_tests", document.Array), document.Object)
	for _, test := range v.manifest.ImplementationTests() {
		if test.Is(document.Object) {
			v.checkImplementationTest(test)
		}
	}
}

func (e Entry) namePlace() diag.Place { return cmp.Or(e.KeyPlace, e.Place) }

// entries gives those of a collection's entries that are objects with a name, and reports the rest.
func (v *validator) entries(parent *document.Value, key string) []Entry {
	collection := parent.Get(key)
	if !collection.Is(document.Array) {
		collection = v.must.Member(parent, key, document.Object)
	}
	var sound []Entry
	names := newDeclarations("entry")
	for _, entry := range Entries(collection) {
		switch {
		case !v.must.Expect(entry.Value, document.Object, "an entry of "+diag.Quote(key)):
		case entry.Name == "":
			v.add(ruleCapabilityShape.At(entry.namePlace(), "an entry of %s has no name", diag.Quote(key)).WithHint(`write %s: {"NAME": {...}}`, diag.Quote(key)))
		default:
			v.declare(names, entry.Name, entry.namePlace(), entry.Value)
			sound = append(sound, entry)
		}
	}
	return sound
}

func (v *validator) useEntry(name, collection *document.Value, noun, home string) {
	if name.Str() == "" || FindEntry(collection, name.Text) != nil {
		return
	}
	names := mapped(Entries(collection), func(entry Entry) string { return entry.Name })
	v.add(RuleCapabilityTestingReference.At(name.Place, "there is no %s %s in %s", noun, name.Describe(), home).
		WithHint("add it there, or name one that exists").SuggestNearest(name.Text, names))
}

func (v *validator) useVariant(tool string, name *document.Value) {
	v.useEntry(name, v.manifest.Mocks(tool).Get("variants"), "variant", "the mocks of "+diag.Quote(tool))
}

func (v *validator) checkMocks(tool Tool, mocks Entry) {
	v.checkSchema(mocks.Value, "output_schema")
	v.checkKeys(mocks.Value, "default_variant", "variants", "examples", "output_schema")
	defaultName := v.must.Member(mocks.Value, "default_variant", document.String)
	v.useVariant(mocks.Name, defaultName)
	variants := v.entries(mocks.Value, "variants")
	if tool.Value == nil {
		return
	}
	for i, variant := range variants {
		result := response(variant.Value)
		if isFailure(result) || document.Present(variant.Get("error")) {
			continue
		}
		v.breaksContract("the variant "+diag.Quote(variant.Name), tool, v.manifest.checkResult(tool, result))
		if variant.Name == defaultName.Str() || defaultName == nil && i == 0 {
			v.checkCapturesFind(tool, variant.Name, result)
		}
	}
	for _, example := range Entries(mocks.Get("examples")) {
		if input := v.must.Member(example.Value, "input", document.Object); input != nil {
			v.breaksContract("the example", tool, tool.CheckArguments(input))
		}
		v.useVariant(mocks.Name, v.must.Member(example.Value, "variant", document.String))
	}
}

// isFailure reports whether a mock stands for a failed call, which no output schema describes.
func isFailure(result *document.Value) bool {
	status, _ := result.Get("status").Float()
	return status >= 400 || result.Get("status").Str() == "error" || document.Present(result.Get("error"))
}

func (v *validator) breaksContract(what string, tool Tool, mismatches []Mismatch) {
	for _, mismatch := range mismatches {
		v.add(ruleCapabilityTestingContract.At(mismatch.Place, "%s breaks the contract of %s: %s", what, diag.Quote(tool.Name()), mismatch.Message).
			WithHint(`correct it here, or change the tool's "parameters" or "output_schema"`))
	}
}

func (v *validator) checkCapturesFind(tool Tool, variant string, result *document.Value) {
	for _, capture := range v.captures[tool.Name()] {
		path, err := ParseJSONPath(capture.Str())
		if err != nil || path.Open {
			continue
		}
		found, valueType := path.Follow(result), v.variables.byName[capture.Key].Get("type").Str()
		if found == nil || document.Present(found) && !hasType(found, valueType) {
			v.add(ruleCapabilityMockCapture.At(cmp.Or(found, result).Place, "the variant %s has no %s at %s, which is captured as %s", diag.Quote(variant), cmp.Or(valueType, "value"), capture.Describe(), diag.Quote(capture.Key)).
				WithHint("add it to the response, or correct the capture's path"))
		}
	}
}

func (v *validator) checkScenario(scenario Entry) {
	v.checkKeys(scenario.Value, "tool_variants", "initial_state", "runtime", "runtime_responses")
	v.checkRuntimeResponses(v.must.Member(scenario.Value, "runtime", document.Object))
	v.checkRuntimeResponses(v.must.Member(scenario.Value, "runtime_responses", document.Object))
	for _, choice := range v.must.Member(scenario.Value, "tool_variants", document.Object).Members() {
		v.useTool(choice.Key, choice.KeyPlace)
		// A saved tool brings its own mocks.
		tool := Tool{v.tools.byName[choice.Key]}
		if v.must.Expect(choice, document.String, "a variant's name") && tool.Value != nil && tool.IsInline() {
			v.useVariant(choice.Key, choice)
		}
	}
	for _, state := range v.must.Member(scenario.Value, "initial_state", document.Object).Members() {
		if valueType := v.variables.byName[state.Key].Get("type").Str(); document.Present(state) && !hasType(state, valueType) {
			v.add(ruleCapabilityTestingContract.At(state.Place, "the variable %s must be of type %s, not %s", diag.Quote(state.Key), valueType, state.Describe()).
				WithHint("correct it here, or change its type in variables.json"))
		}
	}
}

// runtimes are the parts of the host for which a scenario can give responses.
var runtimes = []string{"supervisor", "authentication", "payment", "ui"}

func (v *validator) checkRuntimeResponses(responses *document.Value) {
	for _, response := range responses.Members() {
		if !slices.Contains(runtimes, strings.ToLower(response.Key)) {
			v.add(ruleCapabilityRuntimeResponse.At(response.KeyPlace, "a scenario cannot answer for the runtime %s", diag.Quote(response.Key)).
				WithHint("use %s", diag.OneOf(runtimes)).SuggestNearest(response.Key, runtimes))
		} else if response.Is(document.Number) || response.Is(document.Bool) {
			v.add(ruleCapabilityRuntimeResponse.At(response.Place, "%s is not a response of the runtime %s", response.Describe(), diag.Quote(response.Key)).
				WithHint("write an object or a text, or an array of them"))
		}
	}
}

func (v *validator) checkImplementationTest(test ImplementationTest) {
	v.checkKeys(test.Value, "name", "tool", "input", "expected", "variables", "dependencies", "config")
	if values := v.must.Member(test.Value, "config", document.Object); values != nil {
		for _, mismatch := range v.manifest.CheckSomeConfig(values) {
			v.add(ruleCapabilityTestingContract.At(mismatch.Place, `the "config" of the test %s does not fit its schema: %s`, diag.Quote(test.Name), mismatch.Message).
				WithHint("correct it here, or change config-schema.json"))
		}
	}
	v.must.Fields(test.Value, document.Object, "input", "variables")
	expected := test.Get("expected")
	if expected == nil {
		v.add(ruleCapabilityShape.At(test.Place, `the test %s has no "expected"`, diag.Quote(test.Name)).WithHint("add the exact result that the tool should return"))
	}
	for _, fixture := range v.must.Items(test.Dependencies(), document.Object) {
		v.checkKeys(fixture, "module", "attribute", "result", "async")
		v.must.NeedText(fixture, "module")
		v.must.NeedText(fixture, "attribute")
		v.must.Member(fixture, "async", document.Bool)
	}
	name := v.must.NeedText(test.Value, "tool")
	if name == nil {
		return
	}
	v.useTool(name.Text, name.Place)
	switch tool := (Tool{v.tools.byName[name.Text]}); {
	case tool.Value == nil:
	case tool.Kind() != Python:
		v.add(ruleCapabilityTestingContract.At(name.Place, "%s is not a Python tool, so it has no implementation to test", name.Describe()).
			WithHint("name a tool of kind %q; `neuralis capability try` shows a manual tool's request", Python))
	default:
		what := "the test " + diag.Quote(test.Name)
		v.breaksContract(what, tool, tool.CheckArguments(test.Input()))
		if expected != nil && !isFailure(expected) {
			v.breaksContract(what, tool, v.manifest.checkResult(tool, expected))
		}
	}
}

var (
	RuleCapabilityTestingReference = diag.Define(diag.Rule{
		ID: "capability/testing-reference", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: example.ValidateCapability,
		Summary:     "testing.json names a scenario or a variant that it does not have",
		Explanation: "A scenario chooses among the variants under \"tools\", and \"default_scenario\" among the scenarios.",
		Failing:     example.Mocked(`{"id": "A-1"}`).Replacing(`"find_order": "found"`, `"find_order": "lost"`),
		Passing:     example.Mocked(`{"id": "A-1"}`),
	})
	ruleCapabilityTestingContract = diag.Define(diag.Rule{
		ID: "capability/testing-contract", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: example.ValidateCapability,
		Summary:     "A test's input, a mock response or a scenario's state breaks a contract",
		Explanation: "Inputs must fit the tool's parameters, results its \"output_schema\", and a scenario's state the variables' types.",
		Failing:     example.ImplementationTest(`"two"`, "4"),
		Passing:     example.ImplementationTest("2", "4"),
	})
	ruleCapabilityRuntimeResponse = diag.Define(diag.Rule{
		ID: "capability/runtime-response", Basis: diag.Inference, Validate: diag.Warning, Check: diag.Warning, Command: example.ValidateCapability,
		Summary:     "A scenario's runtime response is for no known runtime, or is no response",
		Explanation: "A scenario can answer for the supervisor, authentication, payment and the UI. Any other answer is never used.",
		Failing:     example.Workspace("").And(example.File("testing.json", `{"scenarios": {"paid": {"runtime": {"billing": {"status": "approved"}}}}}`)),
		Passing:     example.Workspace("").And(example.File("testing.json", `{"scenarios": {"paid": {"runtime": {"payment": {"status": "approved"}}}}}`)),
	})
	ruleCapabilityMockCapture = diag.Define(diag.Rule{
		ID: "capability/mock-capture", Basis: diag.Advice, Validate: diag.Warning, Check: diag.Warning, Command: example.ValidateCapability,
		Summary:     "A tool's default mock response lacks what a capture looks for",
		Explanation: "Under that mock the variable is never set. Either the mock or the capture's path is wrong.",
		Failing:     example.Mocked(`{"number": "A-1"}`),
		Passing:     example.Mocked(`{"id": "A-1"}`),
	})
)
