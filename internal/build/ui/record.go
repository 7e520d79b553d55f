package ui

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/vfs"
)

// Where the parts of a module lie in a package.
const (
	Dir          = "dist/app"
	LicencesPath = Dir + "/host.js.LICENSE.txt"
	EntryPath    = Dir + "/host.js"
	CSSPath      = Dir + "/host.css"
	chunksPath   = Dir + "/chunks"
	RecordPath   = Dir + "/shared-imports.json"
)

// What the host has and allows, as of its release 0.4.2.
const (
	hostAPIVersion = 1
	hostReactMajor = 19
	maxFileSize    = 8 << 20 // bytes, for each file that it serves
)

// platformClient is the id of the platform's client library.
const platformClient = "@neuralis/package-system/client"

// reactIDs are the ids under which the host shares its React.
var reactIDs = []string{"react", "react-dom", "react-dom/client", "react/jsx-runtime", "react/jsx-dev-runtime"}

// IsHostID reports whether the host itself shares the module. Any other shared id is a package's.
func IsHostID(id string) bool {
	return id == platformClient || slices.Contains(reactIDs, id)
}

// A Record is shared-imports.json: what a module needs of the host.
type Record struct {
	Version    int      `json:"version"`
	ReactMajor int      `json:"reactMajor,omitempty"` // 0 for a module that reads no React id
	Imports    []string `json:"imports"`
}

// ReadsReact reports whether any import is one of React's.
func (r Record) ReadsReact() bool {
	return slices.ContainsFunc(r.Imports, func(id string) bool { return slices.Contains(reactIDs, id) })
}

// readRecord reads a record, and adds the reason to findings if a host with that version of the API would refuse it.
func readRecord(path string, hostVersion int, findings *diag.List) Record {
	const rebuild = "run `neuralis build ui`, which writes the record"
	unreadable := func(place diag.Place, reason string) Record {
		findings.Add(ruleUIRecordUnreadable.At(place, "the host cannot read the module's record (shared-imports-unreadable): %s", reason).WithHint(rebuild))
		return Record{}
	}
	var faults diag.List
	root := document.ReadJSON(vfs.Disk.Confined(filepath.Dir(path)), path, &faults)
	if i := slices.IndexFunc(faults, func(f diag.Finding) bool { return f.Severity == diag.Error }); i >= 0 {
		return unreadable(faults[i].Place, faults[i].Message)
	}
	version, major, imports := root.Get("version"), root.Get("reactMajor"), root.Get("imports")
	record := Record{Version: integer(version), ReactMajor: integer(major), Imports: imports.Strings()}
	switch {
	case !root.Is(document.Object):
		return unreadable(root.Place, "it is "+root.Describe()+", not an object")
	case !version.Is(document.Number):
		return unreadable(cmp.Or(version, root).Place, `"version" is `+version.Describe()+", and must be a number")
	case record.Version != hostVersion:
		// Another version may have another shape, so this comes before the rest.
		findings.Add(ruleUIHostAPIVersion.At(version.Place, "the module is built for version %s of the host's API, and the host has version %d (host-api-version)",
			version.Describe(), hostVersion).WithHint(rebuild))
	case !imports.Is(document.Array) || len(record.Imports) != len(imports.Items()):
		return unreadable(cmp.Or(imports, root).Place, `"imports" must be an array of strings`)
	case major != nil && !major.Is(document.Number):
		return unreadable(major.Place, `"reactMajor" is `+major.Describe()+", and must be a number")
	case major == nil && record.ReadsReact():
		findings.Add(ruleUIReactMajor.At(root.Place, `the module reads React, and its record has no "reactMajor" (react-major)`).WithHint(rebuild))
	case major != nil:
		findings.Add(checkReactMajor(record.ReactMajor, major.Place)...)
	}
	return record
}

// integer gives 0 for anything but a whole number.
func integer(value *document.Value) int {
	if number, _ := value.Float(); number == math.Trunc(number) && math.Abs(number) < math.MaxInt32 {
		return int(number)
	}
	return 0
}

// checkReactMajor judges the React that a module is built for.
func checkReactMajor(major int, place diag.Place) diag.List {
	if major == hostReactMajor {
		return nil
	}
	return diag.List{ruleUIReactMajor.At(place, "the module is built for React %d, and the host, which runs React %d, refuses it (react-major)", major, hostReactMajor).
		WithHint("run `npm install --save-dev react@%d react-dom@%[1]d`, then `neuralis build ui`", hostReactMajor)}
}

// Provides lists the shared ids that a package.json publishes. The host takes only those under the package's own name.
func Provides(npm *document.Value) []string {
	name := npm.Get("name").Str()
	return slices.DeleteFunc(npm.Get("neuralis", "app", "module", "provides").Strings(), func(id string) bool {
		return name == "" || !strings.HasPrefix(id, name+"/")
	})
}

var (
	ruleUIRecordUnreadable = diag.Define(diag.Rule{
		ID: "ui/shared-imports-unreadable", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: example.CheckFirstParty,
		Summary:     "dist/app/shared-imports.json is not a build record",
		Explanation: "The record tells the host which shared modules to have ready. The build writes it; it is not for editing.",
		Failing:     example.UIBuilt(`{"version": 1, "imports": "react"}`),
		Passing:     example.UIBuilt(`{"version": 1, "reactMajor": 19, "imports": ["react"]}`),
	})
	ruleUIHostAPIVersion = diag.Define(diag.Rule{
		ID: "ui/host-api-version", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: example.CheckFirstParty,
		Summary:     "The module is built for another version of the host's API",
		Explanation: "The host attaches a module only if the record's \"version\" equals its own, which is 1 unless an installed kernel has another.",
		Failing:     example.UIBuilt(`{"version": 2, "imports": []}`),
		Passing:     example.UIBuilt(`{"version": 1, "imports": []}`),
	})
	ruleUIReactMajor = diag.Define(diag.Rule{
		ID: "ui/react-major", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Error, Command: example.CheckFirstParty,
		Summary: "The module is built for another major version of React",
		Explanation: "The module runs on the host's React 19, and the host refuses one that reads React and records another major, or none. " +
			"The build takes it from the installed React, else from the range in package.json.",
		Failing: example.UIBuilt(`{"version": 1, "reactMajor": 18, "imports": ["react"]}`),
		Passing: example.UIBuilt(`{"version": 1, "reactMajor": 19, "imports": ["react"]}`),
	})
)
