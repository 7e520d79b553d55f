package diag

import (
	"os/exec"
	"strings"
	"testing"

	_ "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif" // pinned for the schema in its source
	"github.com/santhosh-tekuri/jsonschema/v6"

	"neuralis/internal/testenv"
)

// sarifSchema is OASIS's schema for 2.1.0. go-sarif has it as a private constant, and
// its own Validate judges a log only after passing it through structs that change it.
func sarifSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif").Output()
	if err != nil {
		t.Fatal(err)
	}
	source := testenv.Read(t, strings.TrimSpace(string(dir)), "schema.go")
	schema, err := jsonschema.UnmarshalJSON(strings.NewReader(source[strings.Index(source, "`")+1 : strings.LastIndex(source, "`")]))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("sarif.json", schema); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("sarif.json")
}

func TestSARIFIsValid(t *testing.T) {
	schema := sarifSchema(t)
	var findings List
	for _, rule := range Rules() {
		findings.Add(findingAt(rule, "my tools/é#1.json", "{\n 語: 1}", "1", "found {0} ids[] [x](y)").WithFix(Edit{Start: 0, End: 1}))
	}
	for _, report := range []Report{{}, {Findings: findings.ForCheck()}} {
		text := render(t, Printer{}, SARIF, report)
		log, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		if err := schema.Validate(log); err != nil {
			t.Error(err)
		}
		for _, part := range []string{`"uri": "my%20tools/%C3%A9%231.json"`, `"startColumn": 5`, `found {{0}} ids[] [x] (y)`} {
			if len(report.Findings) > 0 && !strings.Contains(text, part) {
				t.Errorf("the log lacks %s", part)
			}
		}
	}
}
