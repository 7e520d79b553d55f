package layer_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/build/bundle"
	"neuralis/internal/build/layer"
	"neuralis/internal/bundler"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/project"
	"neuralis/internal/testenv"
	"neuralis/internal/testenv/guesttest"
	"neuralis/internal/vfs"
)

// engineProgram bundles a file of testdata/engine with a package's options, which decide what syntax reaches the engine.
func engineProgram(t *testing.T, name string) []byte {
	t.Helper()
	options := bundler.GuestOptions(filepath.Join(testenv.Root(), "internal", "build", "layer", "testdata", "engine"))
	options.EntryPoints, options.Format = []string{name + ".js"}, api.FormatCommonJS
	result := api.Build(options)
	if len(result.Errors) > 0 {
		t.Fatal(result.Errors)
	}
	return result.OutputFiles[0].Contents
}

func wantTranscript(t *testing.T, got []string, transcript string) {
	t.Helper()
	want := strings.Split(strings.TrimSpace(transcript), "\n")
	if len(got) != len(want) {
		t.Fatalf("got %d lines, want %d; the first is %s", len(got), len(want), got[0])
	}
	for i := range got {
		if got[i] != want[i] {
			t.Errorf("\n got: %s\nwant: %s", got[i], want[i])
		}
	}
}

// underEachEngine also runs the script with the layer twice, as a deployed folder has it in a local run.
func underEachEngine(t *testing.T, script []byte, transcript string) {
	t.Helper()
	guesttest.EachCompiler(t, func(t *testing.T, with compiler.Compiler) {
		wantTranscript(t, guesttest.Open(t, with, script).Lines(t, "finish"), transcript)
	})
	t.Run("twice", func(t *testing.T) {
		layered, err := layer.Add(t.Context(), script)
		testenv.Must(t, err)
		layered = append(layered, "module.exports = ((run) => ({ finish: () => __neuralis.withinCall(run) }))(module.exports.finish);"...)
		wantTranscript(t, guesttest.Open(t, guesttest.StandIn(), layered).Lines(t, "finish"), transcript)
	})
}

func TestSlowTheLanguageIsAsInNode(t *testing.T) {
	for _, name := range []string{"patterns", "values"} {
		t.Run(name, func(t *testing.T) {
			script := engineProgram(t, name)
			if strings.Contains(string(script), "for await") {
				t.Error("for await reaches the engine") // the stand-in cannot show what extism-js does with it
			}
			node := exec.CommandContext(t.Context(), "node", "--input-type=commonjs")
			node.Stdin = strings.NewReader("(function (module) {" + string(script) + "finish(); })({});")
			printed, err := node.Output()
			testenv.Must(t, err)
			underEachEngine(t, script, string(printed))
		})
	}
}

func TestRecentBuiltIns(t *testing.T) {
	underEachEngine(t, engineProgram(t, "recent"), "523 cases")
}

func TestSlowDeepDataIsAnError(t *testing.T) {
	underEachEngine(t, engineProgram(t, "depth"), testenv.Read(t, "testdata", "engine", "depth.txt"))
}

// Under js-sdk, the stack of Node's worker runs out before the module's own.
func TestSlowDeepDataIsAnErrorInJSSDK(t *testing.T) {
	quiet := fmt.Appendf(nil, "const console = { log(line) { if (/stack size/.test(line)) throw line; } };\n%s", engineProgram(t, "depth"))
	guesttest.EachCompiler(t, func(t *testing.T, with compiler.Compiler) {
		answer, err := guesttest.StartInJSSDK(t, guesttest.Compile(t, with, quiet).Module, nil).Call(t.Context(), "run", []byte("finish"))
		if string(answer) != "done" {
			t.Errorf("got %q and %v", answer, err)
		}
	})
}

func TestJSONHasRoomForTheDeepestArguments(t *testing.T) {
	const envelope = 8 // the host's objects around the arguments
	script := fmt.Appendf(nil, `module.exports.finish = () => console.log(JSON.parse("[".repeat(%d) + "]".repeat(%[1]d)).length);`, document.MaxDepth+envelope)
	wantTranscript(t, guesttest.Open(t, guesttest.StandIn(), script).Lines(t, "finish"), "1")
}

const earlierTurn = "to a group that the last turn of a loop may not have set"

// refusedPatterns has each literal with what is refused in it, or with "".
var refusedPatterns = [][2]string{
	{`/(?i:a)/`, "the modifiers (?i:…)"},
	{`/a(?s-m:.)/d`, "the modifiers (?s-m:…)"},
	{`/(?<a>x)|(?<a>y)/`, "two groups named a"},
	{`/^\p{RGI_Emoji}$/v`, `the property \p{RGI_Emoji}`},
	{`/[[a]\p{Basic_Emoji}"']/v`, `the property \p{Basic_Emoji}`},
	{`/\P{Script=Unknown}/u`, `the property \P{Script=Unknown}`},
	{`/(?:(a)|b)+\1/`, `a reference, \1, ` + earlierTurn},
	{`/(?:(?<q>a)|b\k<q>){2}/`, `a reference, \k<q>, ` + earlierTurn},
	{`/(?:\1(a))*/`, `a reference, \1, ` + earlierTurn},
	{"/" + strings.Repeat("(?:", 301) + strings.Repeat(")", 301) + "/", "groups nested more than 300 deep"},
	{"/" + strings.Repeat("(?:a", 13) + strings.Repeat("){1,2}", 13) + "/", "repeated groups nested more than 12 deep"},
	{"/" + strings.Repeat("(a)", 255) + "/", "more than 254 capturing groups"},
	{`/[(?i:]\(?i:a/`, ""},
	{`/(?<a>x)|(?<b>y)(?<=y)(?<!z)[(?<a>]/`, ""},
	{`/\p{RGI_Emoji}/`, ""},
	{`/(?:(["'])x\1|y)+/`, ""},
	{`/(?:(a)|b)?\1(c)+\2(?:(d)|e){0,1}\3/`, ""},
	{`/[[a-z]--[\(]]/v`, ""},
}

func TestRegExpRefusesByName(t *testing.T) {
	script, transcript := "module.exports.finish = () => {", ""
	for _, c := range refusedPatterns {
		end := strings.LastIndexByte(c[0], '/')
		script += fmt.Sprintf("try { new RegExp(%s, %q); console.log('ok'); } catch (error) { console.log(`${error}`); }\n", document.QuoteJSON(c[0][1:end]), c[0][end+1:])
		if c[1] == "" {
			transcript += "ok\n"
		} else {
			transcript += "SyntaxError: A host's engine cannot run a regular expression with " + c[1] + "\n"
		}
	}
	underEachEngine(t, []byte(script+"};"), transcript)
}

func bundleOf(t *testing.T, files map[string]string) *bundle.Program {
	t.Helper()
	files["package.json"] = `{"name": "demo", "version": "1.0.0", "type": "module", "neuralis": {"runtime": {"type": "wasm"}}}`
	pkg, err := project.Load(t.Context(), vfs.New(nil), testenv.Dir(t, files), project.Options{})
	testenv.Must(t, err)
	program, err := pkg.Bundle(t.Context())
	testenv.Must(t, err)
	return program
}

func describeFindings(findings diag.List) []string {
	lines := make([]string, len(findings))
	for i, finding := range findings {
		lines[i] = fmt.Sprintf("%s:%d %s", filepath.Base(finding.Place.Path()), finding.Place.Source.Position(finding.Place.Start).Line, finding.Message)
	}
	return lines
}

func TestALiteralIsRefusedAtItsLine(t *testing.T) {
	source, transcript := "export default () => [\n", ""
	for i, c := range refusedPatterns {
		source += c[0] + ",\n"
		if c[1] != "" {
			transcript += fmt.Sprintf("a.ts:%d a host's engine cannot run a regular expression with %s\n", i+2, c[1])
		}
	}
	source += `"text: /(?i:a)/", () => { try { return new RegExp("(?m:a)", "v"); } catch {} }];`
	program := bundleOf(t, map[string]string{"src/tools/a.ts": source})
	wantTranscript(t, describeFindings(diag.Merge(program.Findings)), transcript)
	if program.Source != nil {
		t.Error("the bundle can be built")
	}
}

func TestALiteralNamesItsDependency(t *testing.T) {
	program := bundleOf(t, map[string]string{
		"src/tools/a.ts":              "\nimport emoji from 'width';\nexport default () => emoji;",
		"node_modules/width/index.js": `export default /\p{RGI_Emoji}/v;`,
	})
	wantTranscript(t, describeFindings(program.Findings),
		`a.ts:2 the dependency "width" has a regular expression with the property \p{RGI_Emoji}, which a host's engine cannot run`)
}
