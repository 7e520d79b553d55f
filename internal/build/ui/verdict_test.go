package ui

import (
	"maps"
	"strings"
	"testing"

	"neuralis/internal/kernel"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

const absent = "(absent)"

func verdict(t *testing.T, trust kernel.Trust, changes files) string {
	project := files{
		"package.json": `{"name": "demo", "neuralis": {"app": {"module": {"entry": "dist/app/host.js", "css": "dist/app/host.css"}}}}`,
		EntryPath:      "export function installDemoHostComponents() {}", CSSPath: "", RecordPath: `{"version": 1, "imports": []}`,
	}
	maps.Copy(project, changes)
	maps.DeleteFunc(project, func(_, text string) bool { return text == absent })
	pkg, err := kernel.Load(t.Context(), vfs.Disk, testenv.Dir(t, project), trust)
	if err != nil {
		t.Fatal(err)
	}
	var rules []string
	for _, finding := range Check(pkg) {
		rules = append(rules, strings.TrimPrefix(finding.Rule.ID, "ui/"))
	}
	return strings.Join(rules, " ")
}

func expectVerdicts(t *testing.T, path string, verdicts map[string]string) {
	for text, want := range verdicts {
		if got := verdict(t, kernel.FirstParty, files{path: text}); got != want {
			t.Errorf("%s as %.80s gives %q, want %q", path, text, got, want)
		}
	}
}

func TestRecords(t *testing.T) {
	const unreadable = "shared-imports-unreadable"
	expectVerdicts(t, RecordPath, map[string]string{
		`{"version": 1, "reactMajor": 19, "imports": ["react"], "more": true}`: "",
		`{"version": 1.0, "imports": ["@neuralis/package-system/client"]}`:     "",

		``: unreadable, `[]`: unreadable, `null`: unreadable, `{"imports": []}`: unreadable, `{"version": 1}`: unreadable,
		"\xff\xfe{\x00":                                     unreadable,
		`{"version": "1", "imports": []}`:                   unreadable,
		`{"version": 1, "imports": [1]}`:                    unreadable,
		`{"version": 1, "reactMajor": "19", "imports": []}`: unreadable,

		`{"version": 2}`: "host-api-version", `{"version": 1e999, "imports": []}`: "host-api-version",

		`{"version": 1, "imports": ["react/jsx-runtime"]}`:       "react-major",
		`{"version": 1, "reactMajor": 18, "imports": ["react"]}`: "react-major",
		absent: "file-missing",
	})
}

func TestEntries(t *testing.T) {
	const none = "no-install-export"
	expectVerdicts(t, EntryPath, map[string]string{
		`function a(){}export{a as installXHostComponents,}`:    "",
		`export const b = 1, installAHostComponents = () => {}`: "",
		`export async function installAHostComponents() {}`:     "",
		`export { installAHostComponents } from "./a.js"`:       "",
		`let a; export { a as "installAHostComponents" }`:       "",
		// What cannot be known passes.
		`export * from "./a.js"`: "", "export const { a } = b": "no-install-export",
		"export const { installDemoHostComponents } = b": "",

		``: none, `export function HostComponents() {}`: none, `export * as all from "./a.js"; export class A {}`: none,
		`export default function installAHostComponents() {}`:                         none,
		`function installAHostComponents() {} export { installAHostComponents as a }`: none,
		"// export function installAHostComponents() {}":                              none,
		"await a; export const b = `export function installAHostComponents() {}`":     none,

		absent: "file-missing", strings.Repeat(" ", maxFileSize+1): "file-too-large",
	})
	expectVerdicts(t, CSSPath, map[string]string{absent: "file-missing", strings.Repeat(" ", maxFileSize): ""})
}

func TestAnUnbuiltModule(t *testing.T) {
	unbuilt := files{EntryPath: absent, CSSPath: absent, RecordPath: absent}
	for trust, want := range map[kernel.Trust]string{kernel.FirstParty: "not-built", kernel.Trusted: ""} {
		if got := verdict(t, trust, unbuilt); got != want {
			t.Errorf("as %s: %q, want %q", trust, got, want)
		}
	}
}
