package dist

import (
	"maps"
	"slices"

	"neuralis/internal/build/abi"
	"neuralis/internal/build/bundle"
	"neuralis/internal/compiler"
	"neuralis/internal/compiler/wasm"
	"neuralis/internal/diag"
	"neuralis/internal/kernel/routes"
)

// A State is how dist/ stands to the source.
type State int

// The states.
const (
	Missing State = iota // there is no module
	Fresh                // a build would write the same
	Stale                // a build would write something else
	Foreign              // another builder made the module, so nothing is known of it
)

// A Verdict is a state and its cause.
type Verdict struct {
	State  State
	Reason string // a clause, such as `"src/tools/echo.ts" has changed`; "" for Fresh
	Module []byte // set for Fresh: the bytes that were judged
}

// Judge says how dist/ stands to the source of the package in dir. It needs no engine and runs no code.
//
// It bundles the source and compares the outcome, because only the bundler knows all that decides it:
// a setting that a tsconfig.json inherits, or a new file that wins an import.
func Judge(dir string, handlers routes.Handlers, table routes.Table) Verdict {
	return judge(dir, func() Sources { return Sources{bundle.Bundle(dir, handlers, false), table} })
}

// Judge is the function Judge for sources that are bundled already.
func (s Sources) Judge(dir string) Verdict {
	return judge(dir, func() Sources { return s })
}

func judge(dir string, sources func() Sources) Verdict {
	module, err := read(dir, ModuleFile)
	if err != nil {
		return Verdict{State: Missing, Reason: "there is no " + Folder + "/" + ModuleFile}
	}
	if !wasm.IsModule(module) {
		return Verdict{State: Stale, Reason: Folder + "/" + ModuleFile + " is damaged"}
	}
	stamp, ok := abi.ReadStamp(module)
	if !ok {
		return Verdict{State: Foreign, Reason: "another builder made " + Folder + "/" + ModuleFile}
	}
	if reason := staleness(dir, stamp, sources); reason != "" {
		return Verdict{State: Stale, Reason: reason}
	}
	return Verdict{State: Fresh, Module: module}
}

func staleness(dir string, stamp abi.Stamp, sources func() Sources) string {
	builtBy, err := compiler.New(stamp.Compiler)
	if err != nil || stamp.Wire != abi.WireVersion || stamp.Fingerprint != builtBy.Fingerprint() {
		return "another version of neuralis built it"
	}
	current := sources()
	if current.Program.Source == nil {
		if name := current.Program.Uninstalled; name != "" {
			return "the dependency " + diag.Quote(name) + " is not installed (run `npm install`), so the source does not build"
		}
		return "the source no longer builds"
	}
	wanted := current.Stamp(builtBy)
	if reason := changedInput(stamp.Inputs, wanted.Inputs); reason != "" {
		return reason
	}
	if !maps.Equal(stamp.Artifacts, wanted.Artifacts) {
		return "a dependency, a setting or neuralis itself has changed"
	}
	// The stamp ties the module to its companions, so no lock is needed to see a mixed set.
	for _, name := range slices.Sorted(maps.Keys(stamp.Artifacts)) {
		if content, err := read(dir, name); err != nil || abi.Hash(content) != stamp.Artifacts[name] {
			return Folder + "/" + name + " is missing or does not belong to the module"
		}
	}
	return ""
}

func changedInput(then, now map[string]string) string {
	for _, name := range slices.Sorted(maps.Keys(now)) {
		if hash, ok := then[name]; !ok {
			return diag.Quote(name) + " is new"
		} else if hash != now[name] {
			return diag.Quote(name) + " has changed"
		}
	}
	for _, name := range slices.Sorted(maps.Keys(then)) {
		if _, ok := now[name]; !ok {
			return diag.Quote(name) + " is no longer part of the source"
		}
	}
	return ""
}
