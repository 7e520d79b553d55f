package testrun

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf16"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/sandbox"
	"neuralis/internal/sandbox/scenario"
	"neuralis/internal/secret"
)

// A Reproduction is a call that fuzzing found to fail, as a test for testing.json.
type Reproduction struct {
	Fault string `json:"fault,omitempty"` // how a request failed
	// LentAnswer says which request got the answer of a mock that does not match it.
	LentAnswer string          `json:"lentAnswer,omitempty"`
	Test       *document.Value `json:"test"`
	// Scenarios has the test's scenario, unless the file has one that will do.
	Scenarios *document.Value `json:"scenarios,omitempty"`
	// Confirmed means that the test was run, and failed in the same way.
	Confirmed bool `json:"confirmed"`

	lacksFile bool // there is no testing.json yet
}

// confirm writes the shortest test that shows a bug, and runs it as it would run once pasted.
func (f *fuzzer) confirm(ctx context.Context, p probe, seen *observation) (failure Failure, err error) {
	secrets, found := f.suite.Settings.Secrets, seen.bug
	f.learnSecrets(p, seen)
	inputs := document.NewArray(seen.inputs...)
	if len(secrets.Find(document.Compact(inputs))) > 0 {
		inputs = scenario.Masked(inputs, secrets)
	}
	name := fmt.Sprintf("%s-%04x", f.tool.Name, crc32.ChecksumIEEE([]byte(f.tool.Name+found.key))&0xffff)
	paste := &Reproduction{LentAnswer: secrets.Mask(seen.loan), lacksFile: !scenario.Exists(f.pkg.Package)}
	// This returns whether the bug shows under a scenario and nothing else: a pasted test must need none of this run's flags.
	fails := func(world *scenario.Scenario, session sandbox.Session) bool {
		var again *observation
		if again, err = f.observe(ctx, sandbox.Settings{Scenario: world, Timeout: f.fullLimit()}, inputs.Children, &origin{session: session}); err != nil || !again.shows(found.key) {
			return false
		}
		found = again.bug
		return true
	}

	usual := cmp.Or(f.suite.File.Scenario(p.origin.scenario.Name), f.suite.File.Default, &scenario.Scenario{})
	if p.fault != nil {
		paste.Fault = secrets.Mask(p.fault.words)
	} else if paste.Confirmed = fails(usual, p.origin.session); paste.Confirmed && found.key != hangKey {
		for range 4 { // the file's scenario may leave the clock and randomness free
			paste.Confirmed = paste.Confirmed && fails(usual, p.origin.session)
		}
	}
	paste.Test = document.ObjectOf("name", "fuzz: "+name)
	switch {
	case err != nil:
	case paste.Confirmed:
		if usual != f.suite.File.Default && usual.Name != "" {
			document.SetMember(paste.Test, "scenario", document.NewString(usual.Name))
		}
		if session := sessionJSON(p.origin.session, callerIn(usual)); len(session.Children) > 0 {
			document.SetMember(paste.Test, "session", session)
		}
	default:
		document.SetMember(paste.Test, "scenario", document.NewString(name))
		paste.Scenarios = document.ObjectOf(name, f.scenarioJSON(p, seen))
		text := document.Compact(document.ObjectOf("schema_version", document.NewNumber("1"), "scenarios", paste.Scenarios))
		var findings diag.List
		file := scenario.CheckText(f.pkg.Package, text, &findings)
		paste.Confirmed = !findings.HasErrors() && fails(file.Scenario(name), sandbox.Session{})
	}
	f.addCalls(paste.Test, inputs.Children, seen.wasError)
	return Failure{Place: found.place, Message: secrets.Mask(found.message), Reproduction: paste}, err
}

// addCalls gives a test its one call, or its steps.
func (f *fuzzer) addCalls(test *document.Value, inputs []*document.Value, wasError []bool) {
	for i, input := range inputs {
		step := document.ObjectOf("tool", f.tool.Name, "input", input)
		if len(inputs) == 1 {
			test.Children = append(test.Children, step.Children...)
			return
		}
		if wasError[i] && i < len(inputs)-1 {
			document.SetMember(step, "expected", document.ObjectOf("isError", true))
		}
		steps := document.EnsureMember(test, "steps", document.Array)
		steps.Children = append(steps.Children, step)
	}
}

func callerIn(world *scenario.Scenario) sandbox.Session {
	return sandbox.Settings{Scenario: world}.Caller()
}

// learnSecrets tells the run's masker of the keys that a call had, as a test's host would have.
func (f *fuzzer) learnSecrets(p probe, seen *observation) {
	secrets := f.suite.Settings.Secrets
	for _, path := range slices.Sorted(maps.Keys(seen.read)) {
		secrets.LearnFile(path, p.origin.data[path])
	}
	for _, request := range seen.requests {
		for _, name := range slices.Sorted(maps.Keys(request.Headers)) {
			secrets.LearnField(name, request.Headers[name])
		}
		secrets.LearnSent(request.Target)
	}
}

// sessionJSON returns what a session sets that differs from the usual one.
func sessionJSON(session, usual sandbox.Session) *document.Value {
	object, session := document.NewObject(), session.Or(usual)
	for _, id := range [][3]string{{"userId", session.UserID, usual.UserID}, {"projectId", session.ProjectID, usual.ProjectID}, {"agentId", session.AgentID, usual.AgentID}} {
		if id[1] != id[2] {
			document.SetMember(object, id[0], document.NewString(id[1]))
		}
	}
	if !slices.Equal(session.Features, usual.Features) {
		features := document.EnsureMember(object, "features", document.Array)
		for _, feature := range session.Features {
			features.Children = append(features.Children, document.NewString(feature))
		}
	}
	return object
}

var alphanumeric = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\pN]`) })

// scenarioJSON returns a scenario with just what a call met: the files that it read, and the answers that it got.
func (f *fuzzer) scenarioJSON(p probe, seen *observation) *document.Value {
	settings, object := f.suite.Settings, document.NewObject()
	settings.Scenario = f.scenarioFor(p)
	world := settings.Scenario
	if trust := cmp.Or(settings.Trust, world.Trust, f.pkg.Trust); trust != f.pkg.ManifestTrust {
		document.SetMember(object, "trust", document.NewString(trust.String()))
	}
	if session := sessionJSON(p.origin.session.Or(settings.Caller()), callerIn(nil)); len(session.Children) > 0 {
		document.SetMember(object, "session", session)
	}
	document.SetMember(object, "now", document.NewString(world.Now.Format(time.RFC3339Nano)))
	document.SetMember(object, "seed", document.NewString(world.Seed))
	for _, file := range slices.Sorted(maps.Keys(seen.read)) {
		if name := secret.NameOfFile(file); name != "" {
			// The dummy keeps the punctuation of the scenario's, by which a handler may split it.
			dummy := alphanumeric().ReplaceAllString(cmp.Or(world.Secrets[name], "dummy-secret"), "x")
			document.SetMember(document.EnsureMember(object, "secrets", document.Object), name, document.NewString(dummy))
		}
	}
	for _, file := range slices.Sorted(maps.Keys(world.Data)) {
		if folder, _, _ := strings.Cut(file, "/"); folder != secret.SealedFolder && folder != secret.KeyFolder && seen.reached(file) {
			document.SetMember(document.EnsureMember(object, "data", document.Object), file, document.NewString(settings.Secrets.Mask(world.Data[file])))
		}
	}
	addMocks(object, seen.requests, settings.Secrets)
	return object
}

// reached reports whether a file was read, or a folder above it was listed.
func (o *observation) reached(file string) bool {
	for read := range o.read {
		if read = strings.Trim(path.Clean("/"+read), "/"); read == "" || read == file || strings.HasPrefix(file, read+"/") {
			return true
		}
	}
	return false
}

// addMocks writes one mock for each address, with the answers that it gave in turn.
func addMocks(world *document.Value, requests []sandbox.HostCall, secrets *secret.Masker) {
	mocks, uses := map[string]*document.Value{}, map[*scenario.Mock]int{}
	for _, request := range requests {
		key := describeRequest(request)
		if mocks[key] == nil {
			address := scenario.WithoutSecrets(document.NewString(request.Target), secrets)
			list, mock := "http", document.ObjectOf("method", request.Method, "url", address)
			if request.Function == sandbox.FunctionRoute {
				list, mock = "routes", document.ObjectOf("package", request.Callee, "method", request.Method, "path", address)
			}
			all := document.EnsureMember(world, list, document.Array)
			all.Children, mocks[key] = append(all.Children, mock), mock
		}
		response := request.Mock.Response(uses[request.Mock])
		uses[request.Mock]++
		answer := document.ObjectOf("status", document.NewNumber(strconv.Itoa(response.Status)), "body", scenario.Masked(response.Body, secrets))
		if response.Error != "" {
			answer = document.ObjectOf("error", response.Error)
		}
		answers := document.EnsureMember(mocks[key], "responses", document.Array)
		answers.Children = append(answers.Children, answer)
	}
	for _, mock := range mocks {
		answers := mock.Get("responses")
		for n := len(answers.Children); n > 1 && document.Equal(answers.Children[n-1], answers.Children[n-2]); n-- { // the last repeats
			answers.Children = answers.Children[:n-1]
		}
		if len(answers.Children) == 1 {
			document.DeleteMember(mock, "responses")
			mock.Children = append(mock.Children, answers.Children[0].Children...)
		}
	}
}

// lines shows the call and, if asked, the test. No line of that is shortened, since it is to be pasted.
func (r *Reproduction) lines(withTest bool) []string {
	var lines []string
	label := "input: "
	for _, input := range document.Each(slices.Concat([]*document.Value{r.Test}, r.Test.Get("steps").Items()), "input") {
		lines, label = append(lines, label+diag.Shorten(pasteable(input), maxLineLength)), "then: "
	}
	if when := cmp.Or(r.Fault, r.LentAnswer); when != "" {
		lines = append(lines, "when: "+diag.Printable(diag.Shorten(when, maxLineLength)))
	}
	if withTest {
		lines = append(lines, `To keep it, add this to "tests" in `+scenario.FileName+":", "  "+pasteable(r.Test))
		for _, own := range r.Scenarios.Members() {
			lines = append(lines, `and this to "scenarios":`, "  "+document.QuoteJSON(own.Key)+": "+pasteable(own))
		}
	}
	if !r.Confirmed {
		lines = append(lines, "That test did not fail in this way when it ran alone. The bug may need a flag of this run, a masked key, or a slow machine.")
	}
	return lines
}

// FileToSave words one testing.json with a test for each bug that fuzzing found. It is "" if there is none, or the package has that file.
func (t *TestRun) FileToSave() string {
	var scenarios, tests []string
	for _, result := range t.Results {
		for _, failure := range result.Failures {
			if r := failure.Reproduction; r != nil && r.lacksFile {
				tests = append(tests, pasteable(r.Test))
				for _, own := range r.Scenarios.Members() {
					scenarios = append(scenarios, document.QuoteJSON(own.Key)+": "+pasteable(own))
				}
			}
		}
	}
	if len(tests) == 0 {
		return ""
	}
	list := func(items []string) string { return "\n    " + strings.Join(items, ",\n    ") + "\n  " }
	members := []string{`"schema_version": 1`, `"tests": [` + list(tests) + "]"}
	if len(scenarios) > 0 {
		members = slices.Insert(members, 1, `"scenarios": {`+list(scenarios)+"}")
	}
	return "\nTo keep what fuzzing found, save this as " + scenario.FileName + ":\n{\n  " + strings.Join(members, ",\n  ") + "\n}\n"
}

var invisible = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pC\pZ\pM]`) })

// pasteable returns JSON with escapes for the characters that a terminal would hide, change or obey.
func pasteable(value *document.Value) string {
	return invisible().ReplaceAllStringFunc(document.Compact(value), func(character string) (escaped string) {
		if character == " " {
			return character
		}
		for _, unit := range utf16.Encode([]rune(character)) {
			escaped += fmt.Sprintf(`\u%04x`, unit)
		}
		return escaped
	})
}
