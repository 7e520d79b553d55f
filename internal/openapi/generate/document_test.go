package generate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/testenv"
)

const head = "openapi: 3.0.3\nservers: [{url: '" + server + "'}]\npaths:\n  /good: {get: {operationId: good}}\n"

func TestABrokenDocumentIsShownAtItsPlace(t *testing.T) {
	withParameter := func(parameter string) string {
		return head + "  /bad:\n    get:\n      parameters:\n        - " + parameter + "\n"
	}
	var bomb strings.Builder
	bomb.WriteString("openapi: 3.0.3\na0: &a0 [x, x, x, x, x, x, x, x]\n")
	for i := 1; i < 12; i++ {
		fmt.Fprintf(&bomb, "a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 8))
	}
	for _, c := range []struct {
		text, want string
		spares     bool // the fault is not in the way of the operation "good"
	}{
		{withParameter("{name: é, in: url}"), `api.yaml:8:25: error: the parameter's "in" is "url"`, true},
		{withParameter("$ref: '#/components/nothing'"), "api.yaml:8:17: error: the reference", true},
		{withParameter("$ref: https://example.com/a.yaml"), "nothing is fetched", true},
		{withParameter("$ref: .env"), "is not read", true},
		{withParameter("$ref: ../outside.yaml"), "outside the package", true},
		{withParameter("$ref: part.json"), "part.json:1:10: error", true},
		{withParameter("$ref: '#/paths/~1bad/get/parameters/0'"), "leads in a circle", true},
		{head + "  /bad: {$ref: missing.yaml}\n", "api.yaml:5:16: error", true},
		{head + "\t/tab: 1\n", "not valid YAML", false},
		{"name: shop\n", "api.yaml:1:1: error: this is not an API's description", false},
		{bomb.String(), "with its aliases expanded", false},
	} {
		dir := filepath.Join(testenv.Dir(t, map[string]string{
			"outside.yaml": "{name: a, in: query}", "shop/package.json": manifest, "shop/api.yaml": c.text, "shop/.env": "{name: a, in: query}", "shop/part.json": `{"name": }`,
		}), "shop")
		status, output := run(t, dir, "add", "api", "api.yaml", "--all")
		if entries, _ := os.ReadDir(dir); status != 1 || len(entries) != 4 || !strings.Contains(output, c.want) {
			t.Errorf("want status 1, no new file and %q; got %d, %d files and:\n%s", c.want, status, len(entries), output)
		}
		if c.spares {
			mustRun(t, dir, "add", "api", "api.yaml", "--operation", "good")
		}
	}
}

func TestAHugeSchemaIsCutToTheBudget(t *testing.T) {
	// Each level has the next one eight times, so there are 8^12 fields in all.
	text := head + "  /huge: {post: {operationId: huge, requestBody: {content: {application/json: {schema: {$ref: 'parts/a b.yaml#/L0'}}}}}}\n"
	var parts strings.Builder
	parts.WriteString("\ufeffL12: {type: string}\r\n")
	for level := range 12 {
		fmt.Fprintf(&parts, "L%d:\r\n  properties:\r\n", level)
		for field := range 8 {
			fmt.Fprintf(&parts, "    f%d: {$ref: '#/L%d'}\r\n", field, level+1)
		}
	}
	dir := testenv.Dir(t, map[string]string{"package.json": manifest, "api.yaml": text, "parts/a b.yaml": parts.String()})
	contains(t, mustRun(t, dir, "add", "api", "api.yaml", "--all", "--max-tokens", "500"), "to fit the budget, fields below level 2 are not listed")
	if size := len(strings.Join(strings.Fields(testenv.Read(t, dir, "tools/shop_huge.json")), "")); size > 4*500 {
		t.Errorf("the tool has %d bytes", size)
	}

	output := mustRun(t, dir, "deploy", "--to", filepath.Join(t.TempDir(), "_packages"), "--format", "json")
	contains(t, output, "tools/shop_huge.json")
	for _, source := range []string{"api.yaml", "a b.yaml", "neuralis.api.json"} {
		if strings.Contains(output, source) {
			t.Errorf("%s ships", source)
		}
	}
}

func TestTwoAPIsShareNoKey(t *testing.T) {
	text := head + "security: [{token: []}]\ncomponents: {securitySchemes: {token: {type: http, scheme: bearer}}}\n"
	dir := testenv.Dir(t, map[string]string{"package.json": manifest, "a.yaml": text, "b.yaml": strings.Replace(text, "api.example", "b.example", 1)})
	contains(t, mustRun(t, dir, "add", "api", "a.yaml", "--all"), "the secret TOKEN holds")
	_, output := run(t, dir, "add", "api", "b.yaml", "--all")
	contains(t, output, "choose another --prefix")
	contains(t, mustRun(t, dir, "add", "api", "b.yaml", "--all", "--prefix", "b_"), "the secret API_B_TOKEN holds", "shop.api-b.read")
	if output := mustRun(t, dir, "add", "api", "--sync"); strings.Count(output, "\n") != 1 {
		t.Errorf("a sync with nothing to do says:\n%s", output)
	}
}

func TestOddTextGivesTestsThatPass(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"package.json": manifest, "api.yaml": head + `  /a/%2E./b: {get: {operationId: up}}
  /odd: {get: {parameters: [{name: month, in: query, schema: {type: string, enum: [09, 010]}}, {name: n, in: query, schema: {type: integer, enum: [01], example: 01}}],
    responses: {200: {content: {application/json: {example: {'a"\<é': 1}}}}}}}
`})
	contains(t, mustRun(t, dir, "add", "api", "api.yaml", "--all"), "left out up", "neuralis test\n", "neuralis run tool shop_good --scenario api")
	contains(t, mustRun(t, dir, "test"), "2 passed")
	contains(t, testenv.Read(t, dir, "tools/shop_get_odd.json"), `"09"`, `"010"`)
}
