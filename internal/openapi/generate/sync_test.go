package generate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/testenv"
)

// The package in testdata/record-1 is frozen: its neuralis.api.json is version 1, which every later release must follow.
func TestSyncKeepsTheAuthorsWork(t *testing.T) {
	dir := t.TempDir()
	testenv.Must(t, os.CopyFS(dir, os.DirFS("../testdata/record-1")))
	edit := func(file string, oldAndNew ...string) {
		t.Helper()
		text := testenv.Read(t, dir, file)
		for i := 0; i < len(oldAndNew); i += 2 {
			contains(t, text, oldAndNew[i])
		}
		testenv.Write(t, dir, map[string]string{file: strings.NewReplacer(oldAndNew...).Replace(text)})
	}
	edit("tools/shop_get_item.json", `"description": "Get an item."`, `"description":   "Mine."`, `"category": "read"`, `"category": "network"`)
	edit("src/tools/shop_get_item.ts", "return toResult(answer)", "return toResult(answer, 500)")
	edit("testing.json", "shop_list_orders calls GET /orders", "my own test")
	testenv.Must(t, os.Remove(filepath.Join(dir, "tools/shop_ping.json")))
	testenv.Must(t, os.Remove(filepath.Join(dir, "src/tools/shop_ping.ts")))
	for _, file := range []string{"tools/shop_%.json", "src/tools/shop_%.ts"} {
		testenv.Must(t, os.Rename(filepath.Join(dir, strings.Replace(file, "%", "get_me", 1)), filepath.Join(dir, strings.Replace(file, "%", "whoami", 1))))
	}
	edit("api.yaml", "Get an item.", "Fetch an item.", "/items/{id}", "/things/{id}", "parameters: [", "parameters: [{ name: lang, in: query, required: true }, ",
		"/orders: { get: { operationId: listOrders } }", "/things/search: { get: { operationId: search } }")

	contains(t, mustRun(t, dir, "add", "api", "--sync"),
		"added   shop_search", "changed shop_get_item", "lang is new", `the request's path was "/items/{id}", and is "/things/{id}"`,
		"kept your edit, though in the document description was", "listOrders is no longer in the document")
	contains(t, testenv.Read(t, dir, "tools/shop_get_item.json"), `"description":   "Mine."`, `"network"`, `"lang"`, `"Fetch an item"`)
	contains(t, testenv.Read(t, dir, "src/tools/shop_get_item.ts"), "500")
	if table := testenv.Read(t, dir, "src/api/operations.ts"); strings.Contains(table, "ping") || !strings.Contains(table, "getMe") {
		t.Errorf("the deleted tool must leave the table, and the renamed one stay:\n%s", table)
	}
	output := mustRun(t, dir, "test")
	contains(t, output, "my own test", "3 tests: 3 passed")
	if strings.Contains(output, "no test used this mock") && !strings.Contains(output, "/me") {
		t.Errorf("a mock is hidden or left over:\n%s", output)
	}

	testenv.Must(t, os.Remove(filepath.Join(dir, "src/tools/shop_search.ts")))
	contains(t, mustRun(t, dir, "add", "api", "--sync"), "src/tools/shop_search.ts was missing")
	contains(t, testenv.Read(t, dir, "src/tools/shop_search.ts"), "api.search(")

	edit("src/api/operations.ts", "export const api", "// Mine.\nexport const api")
	edit("api.yaml", "/things/search", "/things/find")
	before := testenv.Read(t, dir, "testing.json")
	if status, output := run(t, dir, "add", "api", "--sync"); status == 0 || !strings.Contains(output, "you have edited it") || testenv.Read(t, dir, "testing.json") != before {
		t.Errorf("an edited table must stop the sync, which gave %d:\n%s", status, output)
	}
}
