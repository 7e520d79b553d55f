package build

import (
	"maps"
	"slices"

	"neuralis/internal/build/abi"
	"neuralis/internal/compiler/wasm"
	"neuralis/internal/diag"
	"neuralis/internal/hostkit"
	"neuralis/internal/self"
)

// A Freshness is how dist/ stands to the source.
type Freshness int

// The states.
const (
	Missing    Freshness = iota // there is no module
	Fresh                       // a build would write the same
	Stale                       // a build would write something else
	Foreign                     // another builder made the module, so nothing is known of it
	Unverified                  // the author's files are unchanged, and a dependency is not installed
)

// A Verdict is a state and its cause.
type Verdict struct {
	State  Freshness
	Reason string // a clause, such as `"src/tools/echo.ts" has changed`; "" for Fresh
	Module []byte // set for Fresh: the bytes that were judged
}

// Judge says how the dist/ of the package in dir stands to the sources. It needs no engine and runs no code.
//
// It compares the bundled code, because only the bundler knows all that decides it:
// a setting that a tsconfig.json inherits, or a new file that wins an import.
func (s Sources) Judge(dir string) Verdict {
	return s.judgeIn(dir, DistFolder)
}

// judgeIn is Judge for the artifacts in any folder of the package.
func (s Sources) judgeIn(dir, folder string) Verdict {
	module, err := read(dir, folder, ModuleFile)
	if err != nil {
		return Verdict{State: Missing, Reason: "there is no " + folder + "/" + ModuleFile}
	}
	if !wasm.IsModule(module) {
		return Verdict{State: Stale, Reason: folder + "/" + ModuleFile + " is damaged"}
	}
	stamp, ok := abi.ReadStamp(module)
	if !ok {
		return Verdict{State: Foreign, Reason: "another builder made " + folder + "/" + ModuleFile}
	}
	if reason := s.staleness(dir, folder, stamp); reason != "" {
		return Verdict{State: Stale, Reason: reason}
	}
	if missing := s.Program.Uninstalled; len(missing) > 0 {
		return Verdict{State: Unverified, Reason: "the dependency " + diag.Quote(missing[0].Package) + " is not installed"}
	}
	return Verdict{State: Fresh, Module: module}
}

func (s Sources) staleness(dir, folder string, stamp abi.Stamp) string {
	if stamp.Fingerprint != self.Identity || stamp.Host == nil && stamp.Wire != abi.WireVersion {
		return "another version of neuralis built it"
	}
	if s.Program.Text() == nil {
		return "the source no longer builds"
	}
	if reason := s.changeSince(stamp); reason != "" {
		return reason
	}
	// Where none is installed, as in CI, the one that built it may well be current.
	if stamp.Host != nil && s.Kit != nil && s.Kit.Version != stamp.Host.Kernel {
		return "another version of " + hostkit.Name + " built it"
	}
	// The stamp ties the module to its companions, so no lock is needed to see a mixed set.
	for _, name := range slices.Sorted(maps.Keys(stamp.Artifacts)) {
		if content, err := read(dir, folder, name); err != nil || abi.Hash(content) != stamp.Artifacts[name] {
			return folder + "/" + name + " is missing or does not belong to the module"
		}
	}
	return ""
}

// Made reports whether a module was built from these sources.
func (s Sources) Made(module []byte) bool {
	stamp, ok := abi.ReadStamp(module)
	return ok && s.Program != nil && s.changeSince(stamp) == ""
}

func (s Sources) changeSince(stamp abi.Stamp) string {
	if stamp.Host != nil && maps.Equal(stamp.Host.Files, s.Program.Hashes) {
		return ""
	}
	if reason := changedInput(stamp.Inputs, s.Program.Hashes); reason != "" {
		return reason
	}
	if len(s.Program.Uninstalled) == 0 && stamp.Program != s.hash() {
		return "a dependency, a setting or neuralis itself has changed"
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
