package cli

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif" // pinned for the schema in its source
	"github.com/santhosh-tekuri/jsonschema/v6"

	"neuralis/internal/diag"
	"neuralis/internal/project"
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
	var findings diag.List
	dir := t.TempDir()
	place := diag.NewSource(filepath.Join(dir, "my tools/é#1.json"), "{\n 語: 1}").Span(8, 9)
	for _, rule := range diag.Rules() {
		findings.Add(rule.At(place, "found {0} ids[] [x](y)").WithFix(diag.Edit{Start: 0, End: 1}))
	}
	for _, report := range []diag.Report{{}, {Findings: new(project.Overrides).ForCheck().Merge(findings)}} {
		var out strings.Builder
		testenv.Must(t, diag.Printer{Out: &out, Dir: dir}.Print(report, diag.SARIF))
		text := out.String()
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
