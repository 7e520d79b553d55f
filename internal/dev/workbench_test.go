package dev_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/testenv"
)

// notesPackage is the example, with one more tool that takes every kind of argument and misbehaves on request.
func notesPackage(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "notes")
	testenv.Must(t, testenv.CopySource(filepath.Join(testenv.Root(), "examples", "notes"), dir))
	testenv.Must(t, os.CopyFS(dir, os.DirFS("testdata/chart")))
	return dir
}

func testingText(t *testing.T, dir string) string {
	text, err := os.ReadFile(filepath.Join(dir, "testing.json"))
	testenv.Must(t, err)
	return string(text)
}

func TestSlowBrowserUsesTheWorkbench(t *testing.T) {
	chromium, dir := needChromium(t), notesPackage(t)
	before := testingText(t, dir)
	dev := startDev(t, dir)
	browse(t, chromium, "workbench.mjs", dev.url, dir)
	dev.stop()

	if kept := strings.TrimSuffix(before, "\n  ]\n}\n"); !strings.HasPrefix(testingText(t, dir), kept+",\n    {\n      \"name\": \"reads what was added\",\n") {
		t.Errorf("the file's layout has changed:\n%s", testingText(t, dir))
	}
	run(t, "test", dir, "--run", "reads what was added")
	run(t, "test", dir, "--run", "a viewer is refused")
}

func TestWorkbenchRoutes(t *testing.T) {
	dir := notesPackage(t)
	testenv.Write(t, dir, files{"signing.pem": "secret", ".env": "A=1"})
	dev := startDev(t, dir)
	const call, draft, save = "POST /_workbench/call", "POST /_workbench/draft", "POST /_workbench/save"
	newTest := func(name, test string) string {
		text, _ := json.Marshal(files{"name": name, "test": test})
		return string(text)
	}

	t.Run("a scenario keeps its own data until it is reset", func(*testing.T) {
		read := `{"scenario": "member", "route": "GET notes/plan"}`
		dev.expect(`200 "function":"data.write"`, call, `{"scenario": "member", "route": "POST notes/plan", "payload": "{\"text\": \"Go.\"}"}`)
		dev.expect(`200 {"status":200`, call, read)
		dev.expect("404", "GET /api/packages/notes/notes/plan", "")
		dev.expect("200", "POST /_workbench/reset", read)
		dev.expect(`200 {"status":404`, call, read)
	})
	t.Run("each fault has its pointer, also past the ten of the message", func(*testing.T) {
		dev.expect(`200 {"pointer":"/values/11","message":"must be a number, not null"}`, call, `{"tool": "chart", "payload": "{\"values\": [`+strings.Repeat("true,", 11)+`null]}"}`)
	})
	t.Run("a long log keeps its stack", func(*testing.T) {
		loud := `{"tool": "chart", "payload": "{\"mode\": \"throw\", \"repeat\": 300}"}`
		dev.expect(`200 "logsLeftOut":101`, call, loud)
		dev.expect(`200 src/tools/chart.ts:`, call, loud)
	})
	t.Run("a draft leaves out what changes", func(*testing.T) {
		got, _ := dev.send(draft, `{"call": {"tool": "chart", "payload": "{\"mode\": \"stamp\"}"}}`)
		got = strings.NewReplacer(`\n`, "", `\"`, "", " ", "").Replace(got)
		if want := "structuredContent:{day:{$any:true},dice:{$any:true},fixed:7}"; !strings.Contains(got, want) {
			t.Errorf("got %s\nwant %s", got, want)
		}
		dev.expect("200 another result", draft, `{"call": {"route": "GET notes/plan"}, "result": {"status": 200, "body": {}}}`)
	})
	t.Run("bad requests", func(*testing.T) {
		before := testingText(t, dir)
		dev.expect("400 cannot be read", call, "{")
		dev.expect("422 either", call, "{}")
		dev.expect(`422 did you mean \"member\"`, call, `{"scenario": "membre", "tool": "chart"}`)
		dev.expect("422 not JSON", draft, `{"call": {"tool": "chart", "payload": "{"}}`)
		dev.expect("422 status differs: got 200", save, newTest("a", `{"route": "GET notes", "expected": {"status": 201}}`))
		dev.expect("422 is not a key", save, newTest("a", `{"route": "GET notes", "expect": {}}`))
		dev.expect("422 another name", save, newTest("an entry needs text", `{"route": "GET notes"}`))
		dev.expect("422 needs a name", save, newTest(" ", `{"route": "GET notes"}`))
		dev.expect("422 not a JSON object", save, newTest("a", "["))
		if testingText(t, dir) != before {
			t.Error("a refused test was written")
		}
	})
	t.Run("only the build's own files are shown", func(*testing.T) {
		dev.expect("200 class Notebook", "GET /_workbench/source?file=src/lib/notebook.ts", "")
		for _, name := range []string{"signing.pem", ".env", "../notes/signing.pem", "src", ""} {
			dev.expect("404 is not shown", "GET /_workbench/source?file="+name, "")
		}
	})
	t.Run("other sites", func(*testing.T) {
		for _, path := range []string{call, draft, save, "POST /_workbench/reset", "GET /_workbench/model", "GET /_workbench/source?file=package.json"} {
			dev.expect("403 Host", path, "{}", "Host", "example.test")
			dev.expect("403 Origin", path, "{}", "Origin", "http://localhost:1")
		}
	})
	t.Run("saving follows the file", func(*testing.T) {
		test := newTest("a", `{"route": "GET notes"}`)
		testenv.Write(t, dir, files{"testing.json": "{\"tests\": ["})
		dev.expect("422 testing.json cannot be used", save, test)
		testenv.Write(t, dir, files{"testing.json": "\uFEFF{\r\n\t\"tests\": []\r\n}\r\n"})
		dev.expect(`200 "line":3`, save, test)
		if got := testingText(t, dir); got != "\uFEFF{\r\n\t\"tests\": [\r\n\t\t{\r\n\t\t\t\"name\": \"a\",\r\n\t\t\t\"route\": \"GET notes\"\r\n\t\t}\r\n\t]\r\n}\r\n" {
			t.Errorf("it wrote %q", got)
		}
		testenv.Must(t, os.Remove(filepath.Join(dir, "testing.json")))
		dev.expect("200", save, test)
		run(t, "test", dir)
	})
}

func TestWorkbenchNamesTheMockThatAnswered(t *testing.T) {
	dir := notesPackage(t)
	testenv.Write(t, dir, files{
		"src/tools/chart.ts": `export default () => ({ content: [{ type: "text", text: Http.request({ url: "https://example.com/" }).body }] });`,
		"testing.json":       `{"scenarios": {"online": {"trust": "trusted", "http": [` + "\n" + `{"url": "https://example.com/"}]}}}`,
	})
	startDev(t, dir).expect(`200 "mock":"testing.json:2"`, "POST /_workbench/call", `{"scenario": "online", "tool": "chart"}`)
}

func TestWorkbenchKeepsKeysOutOfTestsAndHistory(t *testing.T) {
	dir := notesPackage(t)
	testenv.Write(t, dir, files{
		"src/routes/login.ts": `export const pattern = "login";
			export const POST = (req) => (console.log("got", req.body.password), { status: 200, body: "as " + req.body.password });`,
	})
	dev := startDev(t, dir)
	const call = `{"route": "POST login?api_key=madeup41", "payload": "{\"password\": \"madeup42\"}"}`
	dev.expect(`200 "holdsSecret":true`, "POST /_workbench/call", call)
	dev.expect(`200 got [secret 2]`, "POST /_workbench/call", call)
	dev.expect(`200 "holdsSecret":true`, "POST /_workbench/call", `{"route": "PUT secrets/KEY", "payload": "{\"value\": \"plum\"}"}`)
	dev.expect(`200 "holdsSecret":false`, "POST /_workbench/call", `{"route": "GET notes"}`)

	got, _ := dev.send("POST /_workbench/draft", `{"call": `+call+`, "result": {"status": 200, "body": "as madeup42"}}`)
	var draft struct{ Test string }
	testenv.Must(t, json.Unmarshal([]byte(strings.TrimPrefix(got, "200 ")), &draft))
	if strings.Contains(got, "madeup") || strings.Contains(got, "another result") || !strings.Contains(got, "^as .+$") {
		t.Errorf("the draft is %s", got)
	}
	saved, _ := json.Marshal(map[string]string{"name": "logs in", "test": draft.Test})
	dev.expect("200", "POST /_workbench/save", string(saved))
}
