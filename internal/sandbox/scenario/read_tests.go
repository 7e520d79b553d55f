package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/kernel/routes"
)

var (
	effectKeys = []string{"expected_data", "expected_requests", "expected_routes"}
	stepKeys   = slices.Concat([]string{"name", "tool", "input", "route", "body", "session", "expected"}, effectKeys)
)

func (r reader) test(value *document.Value, fallback *Scenario) *Test {
	test := &Test{Name: fmt.Sprintf("test %d", len(r.file.Tests)+1), Value: value, Scenario: r.scenarioNamed(value, "scenario", fallback)}
	if value.Get("steps") == nil {
		if r.strictObject(value, "a test", slices.Concat(stepKeys, []string{"scenario", "steps"})...) {
			step := r.step(value)
			test.Name, test.Steps = cmp.Or(step.Name, step.Call(), test.Name), []*Step{step}
		}
		return test
	}

	r.strictObject(value, `a test that has "steps"`, slices.Concat([]string{"name", "scenario", "session", "steps"}, effectKeys)...)
	test.Name = cmp.Or(r.must.Member(value, "name", document.String).Str(), test.Name)
	test.Session, test.Effects = r.session(value), r.effects(value)
	steps := r.must.Member(value, "steps", document.Array)
	if steps != nil && len(steps.Items()) == 0 {
		r.must.Fault(steps.Place, `add a call, such as {"route": "GET notes"}`, "the test has no step, so it could never fail")
	}
	for _, step := range steps.Items() {
		if r.strictObject(step, "a step", stepKeys...) {
			test.Steps = append(test.Steps, r.step(step))
		}
	}
	return test
}

// Call words what the step calls: "note_get", or "GET notes".
func (s *Step) Call() string {
	return cmp.Or(s.Tool, strings.TrimSpace(s.Method+" "+s.Path))
}

// VerdictKey is the key of the step's result that says whether the call failed.
func (s *Step) VerdictKey() string {
	if s.Tool != "" {
		return "isError"
	}
	return "status"
}

func (r reader) step(value *document.Value) *Step {
	step := &Step{
		Name:     r.must.Member(value, "name", document.String).Str(),
		Value:    value,
		Session:  r.session(value),
		Expected: r.expectation(r.must.Member(value, "expected", document.Object)),
		Effects:  r.effects(value),
	}
	switch tool, route := value.Get("tool"), value.Get("route"); {
	case tool != nil && route != nil:
		r.must.Fault(route.Place, `keep one; for several calls, use "steps"`, `there is a "tool" and a "route"`)
	case tool != nil:
		step.Tool, step.Payload = r.toolName(r.must.Member(value, "tool", document.String)), r.payload(value, "a tool", "input", "body")
	case route != nil:
		step.Method, step.Path = r.routeCall(r.must.Member(value, "route", document.String))
		step.Payload = r.payload(value, "a route", "body", "input")
	default:
		r.must.Fault(value.Place, `add "tool": "NAME" or "route": "GET PATH"`, "nothing is called")
	}
	return step
}

func (r reader) payload(step *document.Value, callee, key, otherKey string) *document.Value {
	if other := step.Get(otherKey); other != nil {
		r.findings.Add(ruleTestingUnknownKey.At(other.KeyPlace, "%s takes no %q", callee, otherKey).WithHint("write %q", key))
	}
	return step.Get(key)
}

// toolName refuses a misspelt tool, whose test would pass if it expected an error.
func (r reader) toolName(name *document.Value) string {
	if name != nil && r.pkg.Tool(name.Text) == nil {
		r.findings.Add(ruleTestingUnknownTool.At(name.Place, "the package has no tool %s", name.Describe()).
			WithHint("a tool is named after its file in tools/").Suggest(name.Text, r.speller.Nearest(name.Text, slices.Values(r.pkg.ToolNames()))...))
	}
	return name.Str()
}

func (r reader) routeCall(call *document.Value) (method, path string) {
	method, path, _ = strings.Cut(strings.TrimSpace(call.Str()), " ")
	method = strings.ToUpper(method)
	if call != nil && !routes.IsMethod(method) {
		r.must.Fault(call.Place, `write it as "GET notes", with `+diag.OneOf(routes.Methods), "%s does not start with a method", call.Describe())
	}
	return method, strings.TrimSpace(path)
}

func (r reader) effects(owner *document.Value) Effects {
	return Effects{
		ExpectedData:     r.expectedData(owner),
		ExpectedRequests: r.expectedCalls(owner, "expected_requests", "an expected request", "method", "url", "headers", "body"),
		ExpectedRoutes:   r.expectedCalls(owner, "expected_routes", "an expected route call", "package", "method", "path", "body"),
	}
}

func (r reader) expectedCalls(owner *document.Value, key, name string, keys ...string) *document.Value {
	calls := r.must.Member(owner, key, document.Array)
	for _, call := range calls.Items() {
		if r.must.Expect(call, document.Object, name) && !IsMatcher(call) {
			document.Under(ruleTestingUnknownKey, r.findings).Closed(call, keys...)
		}
	}
	return r.expectation(calls)
}

func (r reader) expectedData(owner *document.Value) *document.Value {
	files := r.must.Member(owner, "expected_data", document.Object)
	for _, file := range files.Members() {
		if file.Is(document.Null) || IsMatcher(file) {
			r.dataPath(file)
		} else {
			r.dataFile(file)
		}
	}
	return r.expectation(files)
}

var ruleTestingUnknownTool = diag.Define(diag.Rule{
	ID: "testing/unknown-tool", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error,
	Summary:     "A test calls a tool that the package does not have",
	Explanation: "Calling a missing tool is an error, so a test that expects an error would pass without running any of your code.",
	Failing:     example.TestingFile("", `"tool": "ping", "expected": {"isError": true}`),
	Passing:     example.TestingFile("", `"route": "GET ping"`),
})
