package dev_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"neuralis/internal/document"
	"neuralis/internal/testenv"
)

const shelfRoute = `export const pattern = "shelf/:name", feature = "shop.use";
export const GET = ({ query }, { ctx }) => { const read = ctx.data.read(query.name); return { status: read.ok ? 200 : 404, body: read.content } };
export const PUT = ({ query, body }, { ctx }) => ({ status: 200, body: ctx.data.write(query.name, body) });
export const POST = async ({ query, body }) => {
  const sent = await fetch("https://example.com/" + query.name, { method: "POST", headers: { "user-agent": "lib/1", authorization: "Bearer " + body.token }, body: JSON.stringify({ n: 1, at: Date.now() }) });
  return { status: sent.status };
};`

func TestSavingACallAsATest(t *testing.T) {
	dir := testenv.Dir(t, files{
		"package.json":        `{"name": "shop", "version": "1.0.0", "neuralis": {"runtime": {"type": "wasm"}, "requires": {"providesFeatures": ["shop.use"]}}}`,
		"src/lifecycle.ts":    `export const init = (ctx) => ({ ctx });`,
		"src/routes/shelf.ts": shelfRoute,
		"testing.json":        `{"scenarios": {"open": {"trust": "trusted", "http": [{"method": "POST", "url": "https://example.com/known"}]}}}`,
	})
	dev := startDev(t, dir)
	call := func(route, payload string) string {
		return fmt.Sprintf(`{"scenario": "open", "route": %q, "payload": %q}`, route, payload)
	}
	// draft checks the name, the test and the notes, and returns the body that saves the test.
	draft := func(call, result string, earlier []string, wants ...string) string {
		t.Helper()
		got, _ := dev.send("POST /_workbench/draft", fmt.Sprintf(`{"call": %s, "result": %s, "earlier": [%s]}`, call, result, strings.Join(earlier, ",")))
		var made struct {
			Name, Test string
			Notes      []string
		}
		if json.Unmarshal([]byte(strings.TrimPrefix(got, "200 ")), &made) != nil || strings.Contains(got, "madeup") {
			t.Fatalf("the draft is %s", got)
		}
		shown := fmt.Sprintln(made.Name, document.Compact(document.ParseValue("", []byte(made.Test))), made.Notes)
		for _, want := range wants {
			if !strings.Contains(strings.ReplaceAll(shown, " ", ""), strings.ReplaceAll(want, " ", "")) {
				t.Errorf("the draft lacks %s:\n%s", want, shown)
			}
		}
		return strings.TrimPrefix(got, "200 ")
	}
	const save, found = "POST /_workbench/save", `{"status": 200, "body": "new"}`
	read, write := call("GET shelf/a", ""), call("PUT shelf/a", `"new"`)

	t.Run("the name is of what the test expects", func(*testing.T) {
		draft(read, found, nil, "GET shelf/a answers 404 (open)", "another result")
	})
	t.Run("only the steps that are needed", func(*testing.T) {
		earlier := []string{call("PUT shelf/a", `"old"`), call("POST shelf/unmocked", "{}"), call("PUT shelf/b", `"b"`), write, call("PUT shelf/c", `"c"`)}
		test := draft(read, found, earlier, `"steps": [{"route": "PUT shelf/a", "body": "new"}, {"route": "GET shelf/a"`, "repeats 1 earlier call")

		dev.expect("200", "POST /_workbench/call", write)
		dev.expect("200", save, test)
		dev.await("is up to date")
		dev.expect(`200 "body":"new"`, "POST /_workbench/call", read)
		draft(read, found, earlier, "answers 200 (open) #2")
	})
	t.Run("requests, without their keys", func(*testing.T) {
		draft(call("POST shelf/unmocked", "{}"), "{}", nil, "no mock answers POST https://example.com/unmocked")
		dev.expect("200", save, draft(call("POST shelf/known", `{"token": "madeup-0123456789"}`), "{}", nil,
			`"expected_requests": [{"method": "POST", "url": "https://example.com/known"`, `"headers": {"authorization": {"$matches": "^Bearer .+$"}}`, `"body": {"n": 1, "at": {"$any": true}}`))
		run(t, "test", dir)
	})
	t.Run("a secret typed by hand", func(*testing.T) {
		for _, test := range []string{`"name": "madeup-0123456789", "test": "{}"`, `"name": "a", "test": "{\"route\": \"GET shelf/madeup-0123456789\"}"`} {
			dev.expect("422 has a key or a password", save, "{"+test+"}")
		}
	})
	t.Run("not on an old build", func(*testing.T) {
		for source, want := range map[string]string{shelfRoute + "\n(": "422 does not build; mend src/routes/shelf.ts:", shelfRoute + "\nthrow 1": "422 has changed"} {
			testenv.Write(t, dir, files{"src/routes/shelf.ts": source})
			dev.expect(want, "POST /_workbench/draft", `{"call": `+read+`}`)
			dev.expect(want, save, `{"name": "late", "test": "{\"route\": \"GET shelf/a\", \"expected\": {\"status\": 404}}"}`)
		}
	})
}
