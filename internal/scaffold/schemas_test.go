package scaffold

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/sandbox/scenario"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

// beyondSchemas are faults that take another file, another value or a parser to see: by rule, or by a part of the message.
var beyondSchemas = []string{
	"json/too-many-values", "tool/name", "schema/outside-ref", "schema/ref-cycle", "workflow/cron", "manifest/uri-policy", "testing/unknown-scenario", "testing/unknown-tool",
	"which is not a root property", "duplicate ", "is not a time in the years", `the "max" of`, `the "min" of`,
}

// A comparison holds the schemas to the verdicts of the kernel, and of the reader of testing.json.
type comparison map[string]*jsonschema.Schema // by the glob of its files

func newComparison(t *testing.T) comparison {
	t.Helper()
	c := comparison{}
	for glob, name := range map[string]string{"package.json": "manifest", "tools/*.json": "tool", "workflows/*.json": "workflow", "testing.json": "testing"} {
		compiler := jsonschema.NewCompiler()
		compiler.UseRegexpEngine(lenientRegexp)
		parsed, err := jsonschema.UnmarshalJSON(bytes.NewReader(Schemas()[name]))
		if err == nil {
			err = compiler.AddResource(name+".json", parsed)
		}
		if err == nil {
			c[glob], err = compiler.Compile(name + ".json")
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return c
}

// lenientRegexp lets by an author's pattern that only JavaScript reads. The schemas' own patterns read the same in Go.
func lenientRegexp(pattern string) (jsonschema.Regexp, error) {
	if compiled, err := regexp.Compile(pattern); err == nil {
		return compiled, nil
	}
	return regexp.MustCompile(""), nil
}

// eachFile visits the JSON files of a package that have a schema.
func (c comparison) eachFile(dir string, visit func(path string, value *document.Value, schema *jsonschema.Schema)) {
	for glob, schema := range c {
		paths, _ := filepath.Glob(filepath.Join(dir, glob))
		for _, path := range paths {
			var findings diag.List
			if value := document.ReadJSON(vfs.Disk, path, &findings); !findings.HasErrors() {
				visit(path, value, schema)
			}
		}
	}
}

// disagreement is "" if the schema's verdict on the value, as the file at path, fits the kernel's.
// A schema does not know the tier, so where the tiers differ either verdict will do.
func disagreement(t *testing.T, dir, path string, value *document.Value, schema *jsonschema.Schema) string {
	t.Helper()
	schemaErr := schema.Validate(value.Any())
	var refusals diag.List
	for _, trust := range []kernel.Trust{kernel.Trusted, kernel.FirstParty} {
		text := document.Compact(value)
		pkg, err := kernel.Load(t.Context(), vfs.New(vfs.Overlay{path: text}), dir, trust)
		if err != nil {
			t.Fatal(err)
		}
		if filepath.Base(path) == scenario.FileName {
			scenario.Check(pkg, pkg.Files, &pkg.Findings)
			pkg.Findings = new(project.Overrides).ForCheck().Merge(pkg.Findings)
		}
		name, _ := filepath.Rel(dir, path)
		faults := errorsIn(pkg, name)
		if schemaErr == nil {
			faults = slices.DeleteFunc(faults, func(f diag.Finding) bool {
				return slices.ContainsFunc(beyondSchemas, func(part string) bool { return strings.Contains(f.Rule.ID+f.Message, part) })
			})
		}
		if (len(faults) == 0) == (schemaErr == nil) {
			return ""
		}
		refusals = faults
	}
	if schemaErr != nil {
		return fmt.Sprintf("only the schema refuses it: %v\n"+
			"If the kernel is right to accept it, loosen the schema in templates/schemas/.", schemaErr)
	}
	return fmt.Sprintf("only the kernel refuses it: %[1]s: %s\n"+
		"Make the schema in templates/schemas/ refuse it too, or if JSON Schema cannot say it, add %[1]q to beyondSchemas.", refusals[0].Rule.ID, refusals[0].Message)
}

func TestSchemasAgreeOnTheRulesExamplesAndOurPackages(t *testing.T) {
	c := newComparison(t)
	dirs := map[string]string{}
	for _, glob := range []string{"examples/*", "templates/*"} {
		found, _ := filepath.Glob(filepath.Join(testenv.Root(), glob, "package.json"))
		for _, manifest := range found {
			dirs[manifest] = filepath.Dir(manifest)
		}
	}
	for _, rule := range diag.Rules() {
		for label, example := range map[string]diag.Example{"failing": rule.Failing, "passing": rule.Passing} {
			files := map[string]string{"package.json": `{"name": "demo", "neuralis": {}}`}
			for _, file := range example {
				files[file.Path] = file.Content()
			}
			dirs[rule.ID+", "+label] = testenv.Dir(t, files)
		}
	}
	for label, dir := range dirs {
		c.eachFile(dir, func(path string, value *document.Value, schema *jsonschema.Schema) {
			if fault := disagreement(t, dir, path, value, schema); fault != "" {
				t.Errorf("%s, %s: %s", label, filepath.Base(path), fault)
			}
		})
	}
}

// The files of testdata/full use every field. Each of their values is removed, and replaced by one of each kind.
func TestSlowSchemasAgreeOnEveryMutation(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/full")); err != nil {
		t.Fatal(err)
	}
	others := document.ParseJSON(diag.NewSource("", `[null, true, 0, 1.5, "", "x", "Not ../plain", [], [7], {}]`), new(diag.List)).Items()
	newComparison(t).eachFile(dir, func(path string, root *document.Value, schema *jsonschema.Schema) {
		if err := schema.Validate(root.Any()); err != nil {
			t.Fatal(err)
		}
		mutate(root, "", others, func(change string) {
			if fault := disagreement(t, dir, path, root, schema); fault != "" {
				t.Errorf("%s with %s: %s", filepath.Base(path), change, fault)
			}
		})
	})
}

func member(key string, value *document.Value) *document.Value {
	copied := *value
	copied.Key = key
	return &copied
}

// mutate makes one change at a time below parent, calls try, and takes the change back.
func mutate(parent *document.Value, pointer string, others []*document.Value, try func(change string)) {
	original := parent.Children
	for i, child := range original {
		at := fmt.Sprintf("%s/%s", pointer, child.Key)
		parent.Children = slices.Concat(original[:i], original[i+1:])
		try("no " + at)
		for _, other := range others {
			parent.Children = slices.Concat(original[:i], []*document.Value{member(child.Key, other)}, original[i+1:])
			try(at + " = " + document.Compact(other))
		}
		parent.Children = original
		mutate(child, at, others, try)
	}
	if parent.Is(document.Object) {
		for _, key := range []string{"unheardOf", "userId", "category", "fireCount", "x-tool"} {
			if parent.Children = original; parent.Get(key) == nil {
				parent.Children = append(slices.Clone(original), member(key, document.NewObject()))
				try(pointer + "/" + key)
			}
		}
	}
	parent.Children = original
}
