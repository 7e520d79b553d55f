package ui

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"neuralis/internal/diag"
)

func placed(t *testing.T, dir string) []string {
	var got []string
	for _, finding := range diag.Merge(build(t, dir, Options{}).Findings) {
		at, _ := finding.Place.Range()
		got = append(got, fmt.Sprintf("%d %s %s", at.Line, finding.Rule.Name(), finding.Place.Text()))
	}
	return got
}

func TestWhatABrowserLacksIsReportedAtItsLine(t *testing.T) {
	dependency := files{"node_modules/old/package.json": "{}", "node_modules/old/index.js": "exports.home = () => process.env.HOME;\nexports.debug = process.env.DEBUG;"}
	for source, want := range map[string][]string{
		"type A = 1;\r\nexport const é = '😀', a = process.env.A as string;":                                                   {"2 missing-environment process"},
		"export const A = () => <p>{import.meta.env.VITE_A}</p>;":                                                             {"1 missing-environment import.meta.env"},
		"export const { A } = import.meta.env, b = () => Buffer.from(A);":                                                     {"1 missing-environment import.meta.env", "1 missing-environment Buffer"},
		"export { debug } from 'old';":                                                                                        {"2 missing-environment process"},
		"export const a = [process.env.NODE_ENV, import.meta.env?.A, import.meta.env && import.meta.env.A, 'process.env.A'];": nil,
		"export const a = typeof process === 'object' ? process.env.A : '', b = (process: any) => process.env.A;":             nil,
		"if (typeof process !== 'undefined') console.log(process.env.A);\ntry { console.log(__dirname) } catch {}":            nil,
	} {
		if got := placed(t, workspace(t, source, dependency)); !slices.Equal(got, want) {
			t.Errorf("%s\n got %q\nwant %q", source, got, want)
		}
	}
}

func TestAFileNamedByURLIsInlinedOrReported(t *testing.T) {
	assets := files{"app/a b.svg": "<svg>first</svg>", "app/parts/b.png": "second", "app/worker.ts": "",
		"app/parts/b.ts": "\ufeffexport default new URL(`b.png?v=1#part`, import.meta.url) // no line end"}
	dir := workspace(t, `export { default } from "./parts/b"; export const a = new URL('./a%20b.svg', import.meta.url), here = new URL(".", import.meta.url), root = new URL("/x.js", import.meta.url);`, assets)
	mustBuild(t, dir)
	for _, want := range []string{"data:image/svg+xml,<svg>first", "data:image/png", "#part", `"/x.js"`} {
		if code := dist(t, dir)[EntryPath]; !strings.Contains(code, want) {
			t.Errorf("%s is not in %s", want, code)
		}
	}
	for _, address := range []string{`"./worker.ts"`, `"./worker"`, `"gone.png"`, "`./${location.hash}.png`"} {
		got := placed(t, workspace(t, "\nexport const a = new URL("+address+", import.meta.url);", assets))
		if !slices.Equal(got, []string{"2 lost-asset " + address}) {
			t.Errorf("%s: got %q", address, got)
		}
	}
}

func TestGlobalAndRootAddressesAreTheBrowsers(t *testing.T) {
	dir := workspace(t, `import "./a.css"; export const a = global.clock;`,
		files{"package.json": manifest("demo", withCSS), "app/a.css": `@import "/theme.css"; p { background: url(/brand/mark.svg?v=2) }`})
	mustBuild(t, dir)
	built := dist(t, dir)
	if !strings.Contains(built[EntryPath], "globalThis.clock") || !strings.Contains(built[CSSPath], "url(/brand/mark.svg?v=2)") || !strings.Contains(built[CSSPath], "/theme.css") {
		t.Errorf("got %q", built)
	}
}
