package capability

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func exampleManifest() Manifest {
	return Load(vfs.Disk, filepath.Join(testenv.Root(), "examples", "adverse-event-reporting"), Tenant, nil).Manifest
}

func TestACheckoutAssemblesToItsManifest(t *testing.T) {
	for _, manifest := range []Manifest{
		exampleManifest(),
		parseManifest(`{"slug": "a", "prompt": "Bare.", "logic": null, "x-weight": 1.50}`),
		parseManifest(`{"slug": "a", "prompt": {"fragment": "One.\r\nTwo."}}`),
		parseManifest(`{"slug": "a", "prompt": {"fragment": ""}, "tools": [
			{"kind": "python_sandboxed", "name": "t", "config": {"code": "a"}}, {"kind": "python_sandboxed", "name": "T", "config": {"code": "b"}},
			{"kind": "python_sandboxed", "name": "bom", "config": {"code": "\ufeffc"}}, {"kind": "python_sandboxed", "name": "top", "code": "d"}]}`),
	} {
		dir := t.TempDir()
		_, err := Checkout(dir, manifest)
		testenv.Must(t, err)
		if got := Load(vfs.Disk, dir, Tenant, nil); !document.Equal(got.Manifest.Value, manifest.Value) || warnings(got.Findings) != "" {
			t.Errorf("%s gives %s, %s", document.Compact(manifest.Value), document.Compact(got.Manifest.Value), warnings(got.Findings))
		}
	}
	if _, err := Checkout(testenv.Dir(t, files{"logic.json": "[]"}), parseManifest(`{"slug": "a"}`)); err == nil {
		t.Error("a stray section joins the checkout")
	}
}

func TestSchemasAgreeWithValidation(t *testing.T) {
	schemas := map[string]*jsonschema.Schema{}
	for name, text := range Schemas() {
		compiler := jsonschema.NewCompiler()
		testenv.Must(t, compiler.AddResource(name, document.ParseValue("", text).Any()))
		schemas[name] = compiler.MustCompile(name)
	}
	check := func(manifest Manifest, valid bool) {
		t.Helper()
		whole := schemas["capability"].Validate(manifest.Any())
		var parts error
		for _, section := range sections {
			if value := manifest.Get(section.key); value != nil {
				parts = errors.Join(parts, schemas[SchemaName(section.file)].Validate(value.Any()))
			}
		}
		if (whole == nil) != valid || (parts == nil) != valid || Validate(manifest, Shared, nil).HasErrors() == valid {
			t.Errorf("%s: %v, %v", document.Compact(manifest.Value), whole, parts)
		}
	}
	check(exampleManifest(), true)
	check(parseManifest(`{"slug": "a", "tools": ["platform:x", {"tool_ref": "7b0e7f0c-51a1-4a0c-9d55-0c2f3a6b9e11"}], "logic": [{"kind": "trigger"}]}`), true)
	for _, members := range []string{
		`"tools": [{"kind": "manul", "name": "t"}]`, `"tools": [{"kind": "knowledge"}]`, `"variables": [{}]`, `"logic": [{"kind": "available_when"}]`,
		`"config_schema": {"type": "objet"}`, `"constraints": {"singleton": 1}`, `"testing": {"implementation_tests": [{}]}`,
	} {
		check(parseManifest(`{"slug": "a", `+members+`}`), false)
	}
	for _, rule := range diag.Rules() {
		if rule.Area() != "capability" {
			continue
		}
		passing := files{}
		for _, file := range rule.Passing {
			passing[file.Path] = file.Content()
		}
		check(Load(vfs.Disk, testenv.Dir(t, passing), Tenant, nil).Manifest, true)
	}
}
