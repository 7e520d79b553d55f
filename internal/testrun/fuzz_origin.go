package testrun

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"reflect"
	"slices"
	"strconv"
	"time"

	"neuralis/internal/document"
	"neuralis/internal/sandbox"
	"neuralis/internal/sandbox/scenario"
)

// maxOrigins keeps a test that calls a tool in a loop from making the search long.
const maxOrigins = 100

// fuzzTime is the clock of a scenario that sets none, so that a seed repeats a run on any day.
var fuzzTime = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)

// An origin is where fuzzing starts from: a test's call of a tool, and all that was around it.
type origin struct {
	scenario *scenario.Scenario
	session  sandbox.Session
	data     map[string]string  // the files at the time of the call
	input    *document.Value    // nil if no test called the tool
	requests []sandbox.HostCall // those that the call makes
}

// noteOrigin is called before a test's call of a tool. It does nothing unless the tools will be fuzzed.
func (a *attempt) noteOrigin(name string, input json.RawMessage, session sandbox.Session) {
	known, tool := a.run.origins[name], a.host.Package().Tool(name)
	if len(input) == 0 {
		input = json.RawMessage("{}")
	}
	if a.run.origins == nil || len(known) == maxOrigins || tool == nil || tool.CheckArguments(input) != nil {
		return
	}
	if !mayCall(a.host, name, session) {
		return
	}
	from := &origin{scenario: a.host.Scenario(), session: session, data: filesOf(a.host), input: document.ParseValue("", input)}
	isSame := func(other *origin) bool {
		return other.scenario == from.scenario && document.Equal(other.input, from.input) && maps.Equal(other.data, from.data) && reflect.DeepEqual(other.session, session)
	}
	if !slices.ContainsFunc(known, isSame) {
		a.run.origins[name] = append(known, from)
	}
}

func mayCall(host *sandbox.Host, tool string, session sandbox.Session) bool {
	pkg, caller := host.Package(), session.Or(host.Session())
	return !slices.ContainsFunc(pkg.FeaturesFor(pkg.Tool(tool).Features), func(feature string) bool { return !caller.Has(feature) })
}

func filesOf(host *sandbox.Host) map[string]string {
	files := map[string]string{}
	// A data directory that nothing has written to does not exist.
	_ = fs.WalkDir(os.DirFS(host.Data().Path), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if content, err := host.Data().Read(path); err == nil {
				files[path] = content
			}
		}
		return nil
	})
	return files
}

// origins returns the tests' calls of the tool or, without any, the default scenario with a caller who passes the gates.
func (f *fuzzer) origins() ([]*origin, error) {
	if known := f.suite.origins[f.tool.Name]; len(known) > 0 {
		return known, nil
	}
	settings := f.suite.Settings
	settings.Scenario, settings.FreshData = f.suite.ScenarioOf(nil), true
	host, err := f.suite.Programs.Start(settings)
	if err != nil {
		return nil, err
	}
	defer host.Close()
	from := &origin{scenario: settings.Scenario, data: filesOf(host)}
	if !mayCall(host, f.tool.Name, from.session) {
		from.session.Features = []string{"*"}
	}
	return []*origin{from}, nil
}

// A probe is the setting of some calls.
type probe struct {
	origin *origin
	fault  *fault // may be nil
}

// A fault makes a mock fail, from one of its answers on.
type fault struct {
	mock     *scenario.Mock
	earlier  int // the answers that it gives first
	response scenario.Response
	words    string
}

// faultsOf returns the ways in which a request can fail, if its mock has answered so many before.
func faultsOf(request sandbox.HostCall, earlier int) (faults []fault) {
	add := func(words string, status int, body *document.Value) {
		faults = append(faults, fault{request.Mock, earlier, scenario.Response{Status: status, Body: body}, describeRequest(request) + " gets " + words})
	}
	for _, status := range []int{http.StatusTooManyRequests, http.StatusInternalServerError} {
		text := http.StatusText(status)
		body := document.NewString(text)
		if request.Function == sandbox.FunctionRoute {
			body = document.ObjectOf("error", text)
		}
		add("a "+strconv.Itoa(status), status, body)
	}
	if usual := request.Mock.Response(earlier); usual.Text() != "" {
		add("an empty body", usual.Status, nil)
		other := document.NewObject()
		if document.ParseValue("", []byte(usual.Text())).Is(document.Object) {
			other = document.NewArray()
		}
		add("a body of another shape", usual.Status, other)
	}
	return faults
}

// scenarioFor returns the origin's scenario with its files, the probe's fault, and a fixed clock and randomness.
func (f *fuzzer) scenarioFor(p probe) *scenario.Scenario {
	world := *p.origin.scenario
	world.Data, world.Seed = p.origin.data, cmp.Or(world.Seed, strconv.FormatUint(f.Fuzzing.Seed, 10))
	if world.Now.IsZero() {
		world.Now = fuzzTime
	}
	if p.fault != nil {
		failing := *p.fault.mock
		failing.Responses = nil
		for i := range p.fault.earlier {
			failing.Responses = append(failing.Responses, p.fault.mock.Response(i))
		}
		failing.Responses = append(failing.Responses, p.fault.response)
		world.Mocks = slices.Clone(world.Mocks)
		world.Mocks[slices.Index(world.Mocks, p.fault.mock)] = &failing
	}
	return &world
}
