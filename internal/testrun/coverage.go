package testrun

import (
	"fmt"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/sandbox/scenario"
)

// Uncalled names the tools, and the routes as "METHOD PATTERN", that no test called.
type Uncalled struct {
	Tools  []string `json:"tools"`
	Routes []string `json:"routes"`
}

// Uncalled returns those of a package's tools and routes that the tests so far have not called.
func (r *Suite) Uncalled(pkg *kernel.Package, table routes.Table) *Uncalled {
	uncalled := &Uncalled{[]string{}, []string{}}
	for _, name := range pkg.ToolNames() {
		if !r.calledTools[name] {
			uncalled.Tools = append(uncalled.Tools, name)
		}
	}
	for _, route := range table {
		for _, method := range route.Methods {
			if name := method + " " + route.Pattern; !r.calledRoutes[name] {
				uncalled.Routes = append(uncalled.Routes, name)
			}
		}
	}
	return uncalled
}

// Remark counts the tools and routes, and names them if asked to. It is "" for none, and for nil.
func (u *Uncalled) Remark(withNames bool) string {
	if u == nil || len(u.Tools)+len(u.Routes) == 0 {
		return ""
	}
	var parts []string
	add := func(noun string, names []string) {
		switch {
		case len(names) == 0:
		case withNames:
			parts = append(parts, diag.Count(len(names), noun)+" ("+diag.Printable(strings.Join(names, ", "))+")")
		default:
			parts = append(parts, diag.Count(len(names), noun))
		}
	}
	add("tool", u.Tools)
	add("route method", u.Routes)
	remark := strings.Join(parts, " and ") + " called by no test"
	if !withNames {
		remark += " (--notes says which)"
	}
	return remark
}

// UnusedMocks notes the mocks that answered nothing. It leaves out the scenarios that no test ran under, which may be for `run` or `dev`.
func (r *Suite) UnusedMocks() (findings diag.List) {
	for _, world := range r.File.Scenarios {
		for _, mock := range world.Mocks {
			if r.usedScenarios[world] && !r.usedMocks[mock] && mock.HiddenBy == nil {
				findings.Add(ruleTestingUnusedMock.At(mock.Value.Opening(), "no test used this mock of the scenario %s", diag.Quote(world.Name)).
					WithHint("%s", adviceOnUnused(mock)))
			}
		}
	}
	return findings
}

func adviceOnUnused(mock *scenario.Mock) string {
	if mock.Rival == nil {
		return "remove it, or run with --trace to see what is sent"
	}
	at, _ := mock.Rival.Value.Place.Range()
	return fmt.Sprintf("the mock on line %d matches such requests first; put this one before it", at.Line)
}

var ruleTestingUnusedMock = diag.Define(diag.Rule{
	ID: "testing/unused-mock", Basis: diag.Advice, Validate: diag.Note, Check: diag.Note, NeverFolded: true, Command: "test",
	Summary:     "A mock answered no request in a run of all the tests",
	Explanation: "The code does not send that request, or sends it in another form. Only scenarios that a test ran under are looked at.",
	Failing:     example.TestingFile(`"member": {"http": [{"url": "https://example.com/a"}]}`, `"scenario": "member", "route": "GET ping"`),
	Passing:     example.TestingFile(`"member": {}`, `"scenario": "member", "route": "GET ping"`),
})
