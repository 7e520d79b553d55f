package scenario

import (
	"slices"
	"sort"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/vfs"
)

const schemaVersion = 1

// Exists reports whether a package has a testing.json, sound or not.
func Exists(pkg *kernel.Package) bool {
	return pkg.Files.Present(pkg.Abs(FileName))
}

// Read reads a package's testing.json for use. It is Check, but if the only errors lie within
// tests, each moves to its test's Faults: one broken test stops neither the others nor a scenario.
// A key that would be ignored is an error too: with a misspelt "features", a caller would have them all.
func Read(pkg *kernel.Package, findings *diag.List) *File {
	var all diag.List
	file := Check(pkg, pkg.Files, &all)
	all = slices.DeleteFunc(all, func(f diag.Finding) bool { return f.Rule == document.RuleJSONBOM }) // no host reads this file
	for i, finding := range all {
		if finding.Rule == ruleTestingIgnoredKey || finding.Rule == document.RuleJSONDuplicateKey {
			all[i].Severity = diag.Error
		}
	}
	if file != nil {
		if rest := file.claimFaults(all); !rest.HasErrors() {
			all = rest
		}
	}
	findings.Add(all...)
	return file
}

// claimFaults gives each test the errors that lie within it, and returns the other findings.
func (f *File) claimFaults(findings diag.List) (rest diag.List) {
	for _, finding := range diag.Merge(findings) {
		if test := f.testAt(finding.Place); test != nil && finding.Severity == diag.Error {
			test.Faults.Add(finding)
		} else {
			rest.Add(finding)
		}
	}
	return rest
}

// testAt returns the test within which a place lies, or nil.
func (f *File) testAt(place diag.Place) *Test {
	i := sort.Search(len(f.Tests), func(i int) bool { return f.Tests[i].Value.Place.End > place.Start })
	if i < len(f.Tests) && holds(f.Tests[i].Value, place) {
		return f.Tests[i]
	}
	return nil
}

func holds(value *document.Value, place diag.Place) bool {
	return value != nil && value.Place.Start <= place.Start && place.Start < value.Place.End
}

// Check reads a package's testing.json, and adds all that is wrong with it to findings. It runs nothing.
// It gives nil if there is no such file, or if nothing could be made of it.
func Check(pkg *kernel.Package, files *vfs.Files, findings *diag.List) *File {
	if !Exists(pkg) {
		return nil
	}
	return checkIn(pkg, files, findings)
}

// CheckText is Check for a text that is not saved, whether or not the package has the file.
func CheckText(pkg *kernel.Package, text string, findings *diag.List) *File {
	return checkIn(pkg, vfs.New(vfs.Overlay{pkg.Abs(FileName): text}), findings)
}

func checkIn(pkg *kernel.Package, files *vfs.Files, findings *diag.List) *File {
	var slips diag.List
	file := readFile(pkg, document.ReadBulkyJSON(files, pkg.Abs(FileName), &slips), findings)
	// No depth limit on an input: a test may exceed the sandbox's limit on purpose.
	findings.Add(slices.DeleteFunc(slips, func(slip diag.Finding) bool {
		return slip.Rule == document.RuleJSONTooDeep && file != nil && file.sends(slip.Place)
	})...)
	return file
}

// sends reports whether a place lies within the input or the body of a call.
func (f *File) sends(place diag.Place) bool {
	test := f.testAt(place)
	return test != nil && slices.ContainsFunc(test.Steps, func(step *Step) bool { return holds(step.Payload, place) })
}

func readFile(pkg *kernel.Package, root *document.Value, findings *diag.List) *File {
	must := document.Shape{Rule: ruleTestingInvalid, Findings: findings, MarkWholeObject: true}
	r := reader{pkg: pkg, findings: findings, must: must, file: &File{Root: root, byName: map[string]*Scenario{}}, speller: new(diag.Speller)}
	if !r.must.Expect(root, document.Object, FileName) || !r.knownVersion(root.Get("schema_version")) {
		return nil
	}
	r.object(root, FileName, "schema_version", "default_scenario", "scenarios", "tests")
	for _, value := range r.must.Member(root, "scenarios", document.Object).Members() {
		r.file.byName[value.Key] = r.scenario(value)
		r.file.Scenarios = append(r.file.Scenarios, r.file.byName[value.Key])
	}
	r.file.Default = r.scenarioNamed(root, "default_scenario", nil)
	for _, value := range r.must.Member(root, "tests", document.Array).Items() {
		r.file.Tests = append(r.file.Tests, r.test(value, r.file.Default))
	}
	return r.file
}

type reader struct {
	pkg      *kernel.Package
	findings *diag.List
	must     document.Shape
	file     *File
	speller  *diag.Speller
}

// knownVersion takes a file with no version for the first.
func (r reader) knownVersion(version *document.Value) bool {
	if number, _ := version.Float(); version == nil || number == schemaVersion {
		return true
	}
	r.findings.Add(ruleTestingVersion.At(version.Place, "schema_version is %s, and this release reads version %d", version.Describe(), schemaVersion).
		WithHint("write the number %d, or use the newer neuralis that the file was written for", schemaVersion))
	return false
}

// remarks are keys for people and editors, allowed in every object that has fixed keys.
var remarks = []string{"$schema", "$comment", "description"}

// object reports whether the value is an object, and names each key of it that is not among keys.
func (r reader) object(value *document.Value, name string, keys ...string) bool {
	return r.objectUnder(ruleTestingIgnoredKey, value, name, keys)
}

// strictObject is object for a test or a step, which a misspelt key would leave checking less than it seems to.
func (r reader) strictObject(value *document.Value, name string, keys ...string) bool {
	return r.objectUnder(ruleTestingUnknownKey, value, name, keys)
}

func (r reader) objectUnder(rule *diag.Rule, value *document.Value, name string, keys []string) bool {
	for _, member := range value.MembersExcept(slices.Concat(keys, remarks)...) {
		r.findings.Add(document.WithKnownKeys(rule.At(member.KeyPlace, "%s is not a key of %s", diag.Quote(member.Key), name), member.Key, keys))
	}
	return r.must.Expect(value, document.Object, name)
}

func (r reader) scenarioNamed(object *document.Value, key string, fallback *Scenario) *Scenario {
	name := r.must.Member(object, key, document.String)
	if name == nil {
		return fallback
	}
	found := r.file.Scenario(name.Text)
	if found == nil {
		r.findings.Add(ruleTestingUnknownScenario.At(name.Place, "no scenario is named %s", name.Describe()).
			WithHint("%s", r.file.scenarioChoices()).SuggestNearest(name.Text, r.file.Root.Get("scenarios").Keys()))
	}
	return found
}

var (
	ruleTestingVersion = diag.Define(diag.Rule{
		ID: "testing/version", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error, Command: "test",
		Summary:     "testing.json has a version that this release cannot read",
		Explanation: "\"schema_version\" is the number 1. A file of a later version is refused whole, since its tests could pass for the wrong reason.",
		Failing:     example.TestingFile("", `"route": "GET ping"`).Replacing(`"schema_version": 1`, `"schema_version": 2`),
		Passing:     example.TestingFile("", `"route": "GET ping"`),
	})
	ruleTestingUnknownKey = diag.Define(diag.Rule{
		ID: "testing/unknown-key", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error,
		Summary:     "A test or a step has a key that means nothing there",
		Explanation: "A misspelt \"expected\" would leave a test that checks less than it seems to. For remarks, use \"description\" or \"$comment\".",
		Failing:     example.TestingFile("", `"route": "GET ping", "expect": {"status": 200}`),
		Passing:     example.TestingFile("", `"route": "GET ping", "expected": {"status": 200}`),
	})
	ruleTestingIgnoredKey = diag.Define(diag.Rule{
		ID: "testing/ignored-key", Basis: diag.Advice, Validate: diag.Warning, Check: diag.Error,
		Summary:     "A scenario, a mock, a session or testing.json itself has a key that means nothing there",
		Explanation: "It is an error under `test` and wherever a scenario is chosen, since a test would check less, or a caller hold more, than it seems to. For remarks, use \"description\" or \"$comment\".",
		Failing:     example.TestingFile(`"member": {"sesion": {}}`, `"route": "GET ping"`),
		Passing:     example.TestingFile(`"member": {"session": {}}`, `"route": "GET ping"`),
	})
	ruleTestingInvalid = diag.Define(diag.Rule{
		ID: "testing/invalid", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error,
		Summary:     "A value in testing.json is missing or has the wrong form",
		Explanation: "Each test calls one tool or one route, or has \"steps\" that do. A mock names what it answers, and a data path stays within the data directory.",
		Failing:     example.TestingFile("", `"route": "/ping"`),
		Passing:     example.TestingFile("", `"route": "GET ping"`),
	})
	ruleTestingUnknownScenario = diag.Define(diag.Rule{
		ID: "testing/unknown-scenario", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error,
		Summary:     "testing.json names a scenario that it does not define",
		Explanation: "\"default_scenario\" and a test's \"scenario\" each name a key of \"scenarios\".",
		Failing:     example.TestingFile(`"member": {}`, `"scenario": "membre", "route": "GET ping"`),
		Passing:     example.TestingFile(`"member": {}`, `"scenario": "member", "route": "GET ping"`),
	})
)
