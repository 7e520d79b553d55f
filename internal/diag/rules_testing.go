package diag

// Rules of testing.json.
var (
	TestingVersion = define(Rule{
		ID: "testing/version", Validate: Error, Check: Error, Command: "test",
		Summary:     "testing.json has a version that this release cannot read",
		Explanation: "\"schema_version\" is the number 1. A file of a later version is refused whole, since its tests could pass for the wrong reason.",
		Failing:     testingFile("", `"route": "GET ping"`).replacing(`"schema_version": 1`, `"schema_version": 2`),
		Passing:     testingFile("", `"route": "GET ping"`),
	})
	TestingUnknownKey = define(Rule{
		ID: "testing/unknown-key", Validate: Error, Check: Error,
		Summary:     "A test or a step has a key that means nothing there",
		Explanation: "A misspelt \"expected\" would leave a test that checks less than it seems to. For remarks, use \"description\" or \"$comment\".",
		Failing:     testingFile("", `"route": "GET ping", "expect": {"status": 200}`),
		Passing:     testingFile("", `"route": "GET ping", "expected": {"status": 200}`),
	})
	TestingIgnoredKey = define(Rule{
		ID: "testing/ignored-key", Validate: Warning, Check: Error,
		Summary:     "A scenario, a mock, a session or testing.json itself has a key that means nothing there",
		Explanation: "The sandbox runs as if the key were not there. For remarks, use \"description\" or \"$comment\".",
		Failing:     testingFile(`"member": {"sesion": {}}`, `"route": "GET ping"`),
		Passing:     testingFile(`"member": {"session": {}}`, `"route": "GET ping"`),
	})
	TestingInvalid = define(Rule{
		ID: "testing/invalid", Validate: Error, Check: Error,
		Summary:     "A value in testing.json is missing or has the wrong form",
		Explanation: "Each test calls one tool or one route, or has \"steps\" that do. A mock names what it answers, and a data path stays within the data directory.",
		Failing:     testingFile("", `"route": "/ping"`),
		Passing:     testingFile("", `"route": "GET ping"`),
	})
	TestingUnknownScenario = define(Rule{
		ID: "testing/unknown-scenario", Validate: Error, Check: Error,
		Summary:     "testing.json names a scenario that it does not define",
		Explanation: "\"default_scenario\" and a test's \"scenario\" each name a key of \"scenarios\".",
		Failing:     testingFile(`"member": {}`, `"scenario": "membre", "route": "GET ping"`),
		Passing:     testingFile(`"member": {}`, `"scenario": "member", "route": "GET ping"`),
	})
	TestingUnknownTool = define(Rule{
		ID: "testing/unknown-tool", Validate: Error, Check: Error,
		Summary:     "A test calls a tool that the package does not have",
		Explanation: "Calling a missing tool is an error, so a test that expects an error would pass without running any of your code.",
		Failing:     testingFile("", `"tool": "ping", "expected": {"isError": true}`),
		Passing:     testingFile("", `"route": "GET ping"`),
	})
	TestingNoTests = define(Rule{
		ID: "testing/no-tests", Validate: Error, Check: Error, Command: "test",
		Summary:     "There is no test to run",
		Explanation: "`neuralis test` fails rather than pass having run nothing. List the tests under \"tests\" in testing.json, at the package's root.",
		Failing:     file("testing.json", `{"schema_version": 1, "tests": []}`),
		Passing:     testingFile("", `"route": "GET ping"`),
	})
)

// testingFile is a package with one route, and a testing.json with the given scenarios and the members of one test.
func testingFile(scenarios, test string) Example {
	return manifest(`"runtime": {"type": "wasm"}`).
		and(file("src/routes/ping.ts", "export const pattern = \"ping\";\nexport const GET = () => ({ status: 200 });")).
		and(file("testing.json", "{\n  \"schema_version\": 1,\n  \"scenarios\": {"+scenarios+"},\n  \"tests\": [{\"name\": \"answers\", "+test+"}]\n}"))
}
