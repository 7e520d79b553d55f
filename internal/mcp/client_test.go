package mcp_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"neuralis/internal/cli"
	"neuralis/internal/testenv"
)

// TestMain lets a client start this test binary as neuralis.
func TestMain(m *testing.M) {
	const variable = "TEST_AS_NEURALIS"
	if os.Getenv(variable) != "" && !slices.Contains(os.Args, "-test.fuzzworker") {
		// Not cli.Main, which gives up two seconds after a signal: the race detector alone sleeps for one at exit.
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		status := cli.Run(ctx, os.Args, os.Stdin, os.Stdout, os.Stderr)
		stop()
		os.Exit(status)
	}
	if err := os.Setenv(variable, "1"); err != nil {
		panic(err)
	}
	testenv.Main(m)
}

type files = map[string]string

func toolSchema(name, annotations, more string) string {
	return fmt.Sprintf(`{"$schema": "http://json-schema.org/draft-07/schema#", "title": %q, "description": "Does %[1]s.",
		"type": "object", "additionalProperties": false, "properties": {"text": {"type": "string", "description": "Any text."}},
		"x-neuralis": {"operation": "demo.%[1]s", "transport": "embedded", "annotations": {%s}%s}}`, name, annotations, more)
}

func markdown(fields, body string) string {
	return "---\n" + fields + "\ndescription: For a test.\n---\n" + body + "\n"
}

func demoPackage(t *testing.T) string {
	return testenv.Dir(t, files{
		"package.json": `{"name": "@acme/demo", "version": "1.0.0", "description": "Shows how.",
			"neuralis": {"runtime": {"type": "wasm"}, "requires": {"providesFeatures": ["demo.admin"]}}}`,
		"tools/who.json": toolSchema("who", `"category": "read"`, ""),
		"src/tools/who.ts": `export default (args, ctx) => {
			console.log("not for standard output");
			if (args.text === "spin") { ctx.log("spinning"); for (;;); }
			return { content: [{ type: "text", text: [ctx.session.userId, args.text, "v1"].join("|") }] };
		};`,
		"tools/erase.json": toolSchema("erase", `"category": "write", "title": "Erase", "destructiveHint": true, "idempotentHint": true`,
			`, "requires": {"features": ["demo.admin"]}`),
		"src/tools/erase.ts":         `export default () => ({ content: ["bare", { type: "image" }], structuredContent: [1] });`,
		"skills/plan/SKILL.md":       markdown("name: plan", "Make a plan."),
		"skills/plan/assets/dot.png": "\x89PNG\x00",
		"skills/audit/SKILL.md":      markdown("name: audit\nrequiredFeatures: [demo.admin]", "Audit."),
		"skills/audit/steps.txt":     "Secret steps.",
		"commands/review.md":         markdown("argument-hint: [file]", "Review $ARGUMENTS now."),
		"docs/guide.md":              markdown("id: guide", "Read me."),
		"rules/tone.md":              markdown("id: tone", "Be brief."),
	})
}

func TestTheOfficialClient(t *testing.T) {
	testenv.NodeModule(t, "@modelcontextprotocol/client")
	for _, transport := range []string{"stdio", "http"} {
		for _, era := range []string{"legacy", "2026-07-28"} {
			t.Run(transport+" "+era, func(t *testing.T) {
				t.Parallel()
				node := exec.CommandContext(t.Context(), "node", filepath.Join("testdata", "client.mjs"), transport, era, os.Args[0], demoPackage(t))
				if output, err := node.CombinedOutput(); err != nil {
					t.Fatalf("%v\n%s", err, output)
				}
			})
		}
	}
}

// serve writes a greeting and the input to `neuralis mcp`, and closes its input at once. It returns the output and the log.
func serve(t *testing.T, input string, args ...string) (output, log string) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), os.Args[0], append([]string{"mcp"}, args...)...)
	command.Stdout, command.Stderr = &stdout, &stderr
	command.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
` + input)
	if err := command.Run(); err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	return stdout.String(), stderr.String()
}

// pipe serves one request, and returns its answer and the log.
func pipe(t *testing.T, method, params string, args ...string) (answer, log string) {
	t.Helper()
	output, log := serve(t, `{"jsonrpc":"2.0","id":2,"method":"`+method+`","params":`+params+"}\n", args...)
	for line := range strings.Lines(output) {
		var message struct{ ID int }
		if err := json.Unmarshal([]byte(line), &message); err != nil {
			t.Fatalf("standard output has %q", line)
		}
		if message.ID == 2 {
			answer = line
		}
	}
	return answer, log
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func TestAPipedCallIsAnswered(t *testing.T) {
	answer, log := pipe(t, "tools/call", `{"name":"who"}`, demoPackage(t))
	holds(t, answer, "local-user||v1")
	holds(t, log, "not for standard output", "ok tools/call who")
}

func TestACallBeforeAnyGoodBuildSaysWhy(t *testing.T) {
	dir := demoPackage(t)
	testenv.Write(t, dir, files{"src/tools/who.ts": "export default ="})
	answer, _ := pipe(t, "tools/call", `{"name":"who"}`, dir)
	holds(t, answer, `"isError":true`, "src/tools/who.ts:1:16")
}

func TestASchemaThatMCPRefusesCostsOnlyItsTool(t *testing.T) {
	dir := demoPackage(t)
	for _, schema := range []string{`{"type": "array"}`, `{"type": "object", "required": true}`, `{"type": "object", "properties": {"a": "string"}}`} {
		testenv.Write(t, dir, files{"tools/erase.json": schema})
		answer, log := pipe(t, "tools/list", "{}", dir)
		holds(t, answer, `"name":"who"`)
		holds(t, log, `the tool "erase" is not served`)
	}
}

func TestSeveralPackagesOfSkillsAlone(t *testing.T) {
	dir := testenv.Dir(t, files{
		"a/skills/both/SKILL.md": markdown("name: both", "From a."),
		"b/skills/both/SKILL.md": markdown("name: both", "From b."),
		"b/skills/own/SKILL.md":  "\uFEFF---\r\nname: own\r\ndescription: Its own.\r\n---\r\nRun\r\n${SKILL_DIR}/go.\r\n",
	})
	a, b := filepath.Join(dir, "a"), filepath.Join(dir, "b")
	answer, log := pipe(t, "prompts/get", `{"name":"both"}`, b, a, a)
	holds(t, answer, "From a.")
	holds(t, log, `the prompt "both" of b is not served, since a has one`)
	answer, _ = pipe(t, "prompts/get", `{"name":"own"}`, a, b)
	holds(t, answer, `"Run\n`+filepath.Join(b, "skills", "own")+`/go."`)
}

func TestAFileThatHoldsAKeyIsNotRead(t *testing.T) {
	key := "-----BEGIN PRIVATE" + " KEY-----\n" + strings.Repeat("MC4CAQAwBQYDK2VwBCIEI", 3) + "A\n-----END PRIVATE KEY-----\n"
	dir := testenv.Dir(t, files{"a/skills/s/SKILL.md": markdown("name: s", "Hello."), "a/skills/s/notes.txt": key})
	answer, _ := pipe(t, "resources/read", `{"uri":"neuralis://packages/a/skills/s/notes.txt"}`, filepath.Join(dir, "a"))
	holds(t, answer, `"error"`, "withheld")
}

func TestABadLineIsRefusedAndTheNextIsAnswered(t *testing.T) {
	dir := testenv.Dir(t, files{"a/skills/s/SKILL.md": markdown("name: s", "Hello.")})
	ping := func(id int) string { return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"ping"}`, id) }
	notJSON := []string{"hello", `{"jsonrpc":`, ping(9) + ping(9), "\xff"}
	notMessages := []string{"{}", "7", "null", "[]", "[1]", `{"id":9,"method":"ping"}`, "[" + ping(9) + "," + ping(9) + "]", strings.Repeat("x", 17<<20)}
	good := []string{"", "\uFEFF" + ping(2) + " \r", "[" + ping(3) + "," + ping(4) + "]", ping(5)}
	output, log := serve(t, strings.Join(slices.Concat(notJSON, notMessages, good), "\n"), filepath.Join(dir, "a"))
	for code, lines := range map[string][]string{"-32700": notJSON, "-32600": notMessages} {
		if got := strings.Count(output, `"id":null,"error":{"code":`+code); got != len(lines) {
			t.Errorf("%d errors have the code %s, not %d:\n%s", got, code, len(lines), output)
		}
	}
	holds(t, output, `"id":2,"result"`, `[{"jsonrpc":"2.0","id":3,"result"`, `"id":5,"result"`)
	holds(t, log, "line 3 of the input is refused: it is not JSON", "line 14 of the input is refused: it is larger than 16 MiB")
}

func TestTheAccessFeatureClosesThePackage(t *testing.T) {
	dir := demoPackage(t)
	manifest := strings.Replace(testenv.Read(t, dir, "package.json"), `"requires": {`, `"requires": {"accessFeature": "demo.use", `, 1)
	testenv.Write(t, dir, files{"package.json": manifest})
	const requests = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"who"}}
{"jsonrpc":"2.0","id":3,"method":"prompts/list"}
{"jsonrpc":"2.0","id":4,"method":"resources/list"}
`
	output, _ := serve(t, requests, dir, "--feature", "demo.admin")
	holds(t, output, "unknown tool", `"prompts":[]`, `"resources":[]`)
	if strings.Contains(output, "Shows how") {
		t.Errorf("the description is shown:\n%s", output)
	}
	output, _ = serve(t, requests, dir, "--feature", "demo.use")
	holds(t, output, "local-user||v1", `"name":"plan"`, "docs/guide.md", "Shows how")
}

func TestABrokenManifestIsNotTakenForAnotherRuntime(t *testing.T) {
	dir := demoPackage(t)
	testenv.Write(t, dir, files{"package.json": "{"})
	if _, log := pipe(t, "ping", "{}", dir); !strings.Contains(log, "json/syntax") || strings.Contains(log, "runtime.type") {
		t.Errorf("the log is:\n%s", log)
	}
}
