package routes_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

const (
	routeFile = "src/routes/r.ts"
	// pattern takes the first line of a test's route, and get the last.
	pattern = "export const pattern = 'items';\n"
	get     = "\nexport function GET() {}\n"
)

var neighbours = map[string]string{
	"tsconfig.json":             `{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}`,
	"src/features.ts":           "export const READ = 'a.read'; export let LOOSE = 'a.read'; export const MADE = String(1); export default 'a.read';",
	"src/gate.ts":               "export { READ as feature } from './features.js';",
	"src/other-gate.ts":         "export const feature = 'a.write';",
	"src/barrel/index.ts":       "export * from '../gate'; export * from './index';",
	"src/handlers.ts":           "export const POST = () => {}; export default 1;",
	"src/circle.ts":             "export { feature } from './circle';",
	"src/broken.ts":             "export const = ;",
	"src/legacy.js":             "exports.feature = 'a.read';",
	"src/hides-legacy.ts":       "export * from './legacy.js';",
	"src/mixed.ts":              "export * from './legacy.js'; export * from './features';",
	"src/data.json":             `{"feature": "a.read"}`,
	"node_modules/dep/index.js": "export const feature = 'a.read';",
}

func read(t testing.TB, files map[string]string) (routes.Table, []string) {
	t.Helper()
	dir := testenv.Dir(t, neighbours)
	testenv.Write(t, dir, files)
	var findings diag.List
	table := routes.Read(vfs.Disk, dir, routes.ListHandlers(vfs.Disk, dir, &findings).Routes, &findings)
	var lines []string
	for _, finding := range diag.Merge(findings) {
		at, _ := finding.Place.Range()
		lines = append(lines, fmt.Sprintf("%s:%d %s: %s", filepath.Base(finding.Place.Path()), at.Line, finding.Rule.ID, finding.Message))
	}
	return table, lines
}

func TestAFeatureIsReadInEveryStyle(t *testing.T) {
	for _, source := range []string{
		`export const feature = "a.read"`,
		"export const feature = `a.read`",
		`export const feature: string = 'a.read' as const`,
		`export const feature = ('a.read' satisfies string)!`,
		`export const feature = <const>'a.read'`,
		`export const feature = 'a\u002e\x72ead'`,
		"const a = '\u2028'; /* \u2029 */\nexport const feature = 'a.read'",
		`export const feature: Id<string>= /* a + b */ ('a.read' as Id<'a' | 'b'>), other = 1 + n`,
		"export const feature = // one of:\n  'a.read' // a + b\nconst other = 1 + n",
		`const inNode = typeof module !== 'undefined' && module.exports; export const feature = 'a.read'`,
		`export const feature = 'a.read', kind = typeof exports`,
		`async function f() { await using a = b; for (using c of d) {} for await (await using e of d) {} } export const feature = 'a.read'`,
		`using held = open(); export const feature = 'a.read'`,
		`export const other = 1, feature = 'a.read'`,
		`export { feature }; const feature = 'a.read'`,
		`const é = 'a.read', gate = é; export { gate as feature }`,
		`const gate = 'a.read'; export { gate as "feature" }`,
		`import { READ } from '../features.js'; export const feature = READ`,
		`import { READ as feature } from '@/features'; export { feature }`,
		`import read from '../features'; export const feature = read`,
		`export { READ as feature } from '../features.js'`,
		`export { default as feature } from '../features.js'`,
		`export { feature } from 'dep'`,
		`export { READ as feature } from '../mixed'`,
		`export * from '../barrel'`,
		`export * from '../other-gate'; export const feature = 'a.read'`,
		"// export const feature = 'no';\nconst text = \"export const feature = 'no'\"; export const feature = 'a.read'",
		`function f(module) { const feature = 'no', exports = 1 } export const feature = 'a.read'`,
		`class A { constructor(@inject a) {} } export const feature = 'a.read'`,
		`class A { @log accessor #a = /[\p{L}--a]/v; static { } } function f() { using a = b } export const feature = 'a.read'`,
	} {
		table, findings := read(t, map[string]string{routeFile: pattern + source + get})
		if len(findings) > 0 || len(table) != 1 || table[0].Feature != "a.read" {
			t.Errorf("%s gave %+v, %q", source, table, findings)
		}
	}
}

func TestAFeatureThatCannotBeReadIsAnErrorAtItsLine(t *testing.T) {
	for source, want := range map[string]string{
		`export const feature = f()`:                                      "is computed",
		`export const feature = 'a' + '.read'`:                            "is computed",
		"export const feature = `a.${'read'}`":                            "is computed",
		`export const feature = 'a' + ''`:                                 "is computed",
		`export const feature = '' + 'a'`:                                 "is computed",
		`export const feature = 'a\x2e' + 'read'`:                         "is computed",
		`export const feature = ('a' as const) + ''`:                      "is computed",
		"export const feature = 'a' // and\n + ''":                        "is computed",
		`export const feature = 'a' || other`:                             "is computed",
		`export const feature = null ?? 'a'`:                              "is computed",
		`export const feature = true ? 'a' : 'b'`:                         "is computed",
		"export const feature = `a${''}`":                                 "is computed",
		"export const feature = `${'a'}`":                                 "is computed",
		"export const feature = tag`a.read`":                              "is computed",
		`enum F { Read = 'a.read' } export const feature = F.Read`:        "is computed",
		`export const { feature } = settings`:                             "is computed",
		`export const [, ...feature] = settings`:                          "is computed",
		`export const feature = ['a.read']`:                               "is computed",
		`export function feature() {}`:                                    "is computed",
		`export let feature = 'a.read'`:                                   "const",
		`export var feature = ''; feature = 'a.read'`:                     "const",
		`let gate = 'a'; export const feature = gate`:                     "const",
		`if (a) { var feature = 'a.read' } export { feature }`:            "feature",
		`export declare /* set elsewhere */ const feature: string`:        "without a value",
		`export const feature = 7`:                                        "not a string",
		`export const feature = null`:                                     "not a string",
		`export const feature = undefined`:                                "feature is",
		`export const feature = AMBIENT`:                                  "feature is",
		`export const feature = ''`:                                       "is empty",
		`export const feature = ' '`:                                      "is empty",
		`const a = feature; export const feature = a`:                     "circle",
		`export { feature } from '../circle'`:                             "circle",
		`export { LOOSE as feature } from '../features'`:                  "const",
		`import { MADE } from '../features'; export const feature = MADE`: "is computed",
		`export * as feature from '../features'`:                          "no such constant",
		`export { feature } from '../missing'`:                            "no such constant",
		`export { feature } from '../legacy.js'`:                          "no such constant",
		`export { feature } from '../data.json'`:                          "no such constant",
		`export * from '../gate'; export * from '../other-gate'`:          "more than one",
		`export * from '../missing'`:                                      "could hide",
		`export * from '../broken'`:                                       "could hide",
		`export * from '../legacy.js'`:                                    "could hide",
		`export * from '../hides-legacy'`:                                 "could hide",
		`export * from '../data.json'`:                                    "could hide",
		`exports.feature = 'a.read'`:                                      "CommonJS",
		`Object.assign(module.exports, { feature: 'a.read' })`:            "CommonJS",
	} {
		table, findings := read(t, map[string]string{routeFile: pattern + source + get})
		if len(table) > 0 || len(findings) != 1 || !strings.HasPrefix(findings[0], "r.ts:2 route/not-static") || !strings.Contains(findings[0], want) {
			t.Errorf("%s gave %+v, %q; want an error with %q", source, table, findings, want)
		}
	}
}

func TestWhatLooksLikeAGateButIsNone(t *testing.T) {
	for _, source := range []string{
		`const feature = 'a.read'`,
		`export const features = ['a.read']`,
		`export const FEATURE = 'a.read'`,
		`import { feature } from '../gate'`,
		`export default { feature: 'a.read' }`,
		`export const config = { ...rest, run() {}, 'feature': 'a.read' }`,
		`export const featrue = 'a.read'`,
		`export const requiredFeature = 'a.read'`,
		`export const requires = { features: ['a.read'] }`,
		`export const faeture = IDS.read`,
		`export const required_features = ['a.read']`,
		`export const meta = { requires: { features: ['a.read'] } }`,
		`const FEATURE = 'a.read'`,
		`GET.feature = 'a.read'`,
	} {
		table, findings := read(t, map[string]string{routeFile: pattern + source + get})
		if len(table) != 1 || len(findings) != 1 || !strings.HasPrefix(findings[0], "r.ts:2 route/feature-ignored") {
			t.Errorf("%s gave %+v, %q", source, table, findings)
		}
	}
	for _, source := range []string{
		`const features = ['search', 'export'];`,
		`export const features = [{ type: 'Feature' }];`,
		`export const collection = { type: 'FeatureCollection', features: [] };`,
		`export const plan = { features: ['search'], feature: true };`,
		`export const texture = 'wood', featured = true, required = ['id'];`,
		`import { feature } from 'topojson-client';`,
		`function feature() {}`,
	} {
		if _, findings := read(t, map[string]string{routeFile: pattern + source + get}); len(findings) > 0 {
			t.Errorf("%s gave %q", source, findings)
		}
	}
}

func TestMethodsInEveryStyle(t *testing.T) {
	table, findings := read(t, map[string]string{routeFile: pattern + `
		const remove = () => {};
		export { remove as DELETE };
		export const { GET, a: PUT = 1 } = make();
		export * from '../handlers';
		export { PATCH } from 'anything';
		export type HEAD = 1;`})
	if len(findings) > 0 || !reflect.DeepEqual(table[0].Methods, routes.Methods) {
		t.Errorf("got %+v, %q", table, findings)
	}
}

func TestPlacesAreTheLiterals(t *testing.T) {
	table, _ := read(t, map[string]string{routeFile: "\uFEFF/* 🚀 */ export const pattern: string = 'é/:id';\r\n\texport { feature } from '../gate';" + get})
	route := table[0]
	if route.PatternPlace.Text() != "'é/:id'" || route.FeaturePlace.Text() != "'a.read'" || filepath.Base(route.FeaturePlace.Path()) != "features.ts" {
		t.Errorf("the places hold %q and %q", route.PatternPlace.Text(), route.FeaturePlace.Text())
	}
}

func TestEscapesMeanWhatTheyDoInJavaScript(t *testing.T) {
	for literal, want := range map[string]string{
		`'it\'s "a"'`: `it's "a"`, `'a\\b\/c'`: `a\b/c`, `'\u{1F680}\ud83d\ude80'`: "🚀🚀", "`\\`$\\{'\"`": "`${'\"", "'a\\\nb'": "ab", `'\0\x7f\u2028\ufeff'`: "\x00\x7f\u2028\ufeff",
	} {
		if table, findings := read(t, map[string]string{routeFile: "export const pattern = " + literal + get}); len(table) != 1 || table[0].Pattern != want {
			t.Errorf("%s gave %+v, %q", literal, table, findings)
		}
	}
}

func TestOnlyTheSamePathAndMethodClash(t *testing.T) {
	route := func(pattern, method string) string {
		return fmt.Sprintf("export const %s = () => {};\nexport const pattern = %q;", method, pattern)
	}
	_, findings := read(t, map[string]string{
		"src/routes/a.ts": route("items/:id", "GET"),
		"src/routes/b.ts": route("items/:id", "PUT"),
		"src/routes/c.ts": route("/items/:name/", "GET"),
		"src/routes/d.ts": route("items/new", "GET"),
		"src/routes/e.ts": route("items/*", "GET"),
	})
	if len(findings) != 1 || !strings.HasPrefix(findings[0], "c.ts:2 route/duplicate") || !strings.Contains(findings[0], "a.ts") {
		t.Errorf("got %q", findings)
	}
}

func TestListHandlers(t *testing.T) {
	files := map[string]string{routes.LifecycleFile: "", "shared.ts": ""}
	for _, name := range []string{"b.ts", "a.b.ts", "test.ts", "a.test.ts", "a.spec.ts", "a.d.ts", "_a.ts", ".a.ts", ".ts", "a.js", "sub/a.ts", "folder.ts/a.ts"} {
		files["src/tools/"+name] = ""
	}
	dir := testenv.Dir(t, files)
	for name, target := range map[string]string{"linked.ts": "../../shared.ts", "dangling.ts": "nowhere"} {
		if err := os.Symlink(target, filepath.Join(dir, "src/tools", name)); err != nil {
			t.Fatal(err)
		}
	}
	var findings diag.List
	want := routes.Handlers{Tools: []string{"src/tools/a.b.ts", "src/tools/b.ts", "src/tools/linked.ts", "src/tools/test.ts"}, Lifecycle: routes.LifecycleFile}
	if got := routes.ListHandlers(vfs.Disk, dir, &findings); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if len(findings) != 1 || findings[0].Rule != document.RuleFileUnreadable {
		t.Errorf("the dangling link gave %+v", findings)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(pattern + "export const feature = `a`" + get)
	f.Add("export default class {}; export * as a from './r'; export { a as pattern } from './r'")
	f.Add("import a, * as b from 'c'; export { b as feature, a as pattern }; export const [GET, { ...PUT }] = a")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, source string) {
		testenv.Write(t, dir, map[string]string{routeFile: source})
		var findings diag.List
		if table := routes.Read(vfs.Disk, dir, []string{routeFile}, &findings); (len(table) == 1) == findings.HasErrors() {
			t.Errorf("want a route or an error; got %+v and %+v", table, findings)
		}
	})
}
