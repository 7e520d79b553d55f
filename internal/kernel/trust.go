package kernel

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

// Trust is the tier that the host assigns to a package. Larger is more trusted. It is a flag value.
type Trust uint8

// The tiers.
const (
	// Declared asks Load for the tier that the manifest declares, else Untrusted. A loaded package never has it.
	Declared Trust = iota
	Untrusted
	Trusted
	FirstParty
)

// TrustNames lists the tiers, lowest first.
var TrustNames = []string{"untrusted", "trusted", "first-party"}

// parseTrust reads a tier's name, and returns Declared for any other. "native" is the host's newer word for "first-party".
func parseTrust(name string) Trust {
	if name == "native" {
		return FirstParty
	}
	return Trust(slices.Index(TrustNames, name) + 1)
}

func (t Trust) String() string {
	if t == Declared {
		return ""
	}
	return TrustNames[t-Untrusted]
}

// MarshalText writes the tier's name.
func (t Trust) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// Type names the flag's value in help.
func (t *Trust) Type() string { return "tier" }

// Set takes the flag's value.
func (t *Trust) Set(name string) error {
	trust := parseTrust(name)
	if trust == Declared {
		return fmt.Errorf("%suse %s", diag.DidYouMean(name, TrustNames), diag.OneOf(TrustNames))
	}
	*t = trust
	return nil
}

// noteDeclaredTrust judges the definition again as untrusted, which is how a project's package starts.
func (r *reader) noteDeclaredTrust(declaration *document.Value) {
	untrusted := &Package{Dir: r.pkg.Dir, Files: r.pkg.Files, NPM: r.pkg.NPM, Definition: r.pkg.Definition, Trust: Untrusted}
	lowered := &reader{tree: r.tree, pkg: untrusted}
	lowered.readDefinition()
	refused := r.refusedPlaces()
	var failures diag.List
	for _, finding := range diag.Merge(lowered.findings) {
		losesAPart := finding.Rule == ruleRuntimeNotRun || finding.Rule == ruleManifestFirstPartyOnly
		if !refused[finding.Place] && (finding.Severity == diag.Error || losesAPart && r.pkg.Trust == FirstParty) {
			failures.Add(finding)
		}
	}
	clauses := withLines(failures)
	if r.pkg.Runtime.Type == WASM {
		clauses = append(clauses, "any call to the network or to another package")
	}
	outcome := "nothing more in the manifest would fail"
	if len(clauses) > 0 {
		outcome = "this would fail: " + strings.Join(clauses, "; ")
	}
	r.under(ruleManifestDeclaredTrust).Fault(declaration.Place, "pass --trust with the tier that the host will assign",
		"the host ignores the declared tier %s, and a project's package starts untrusted, where %s", declaration.Describe(), diag.Shorten(outcome, 600))
}

// WithoutTrustNote drops the note on the declared tier, which would repeat at every build. `validate` and `check` show it.
func WithoutTrustNote(findings diag.List) diag.List {
	return slices.DeleteFunc(findings, func(f diag.Finding) bool { return f.Rule == ruleManifestDeclaredTrust && f.Severity == diag.Note })
}

// withLines gives each distinct message once, with the first few lines that it is about.
func withLines(findings diag.List) (clauses []string) {
	const mostLines = 5
	lines := map[string][]string{}
	for _, finding := range findings {
		if lines[finding.Message] == nil {
			clauses = append(clauses, finding.Message)
		}
		at, _ := finding.Place.Range()
		lines[finding.Message] = append(lines[finding.Message], strconv.Itoa(at.Line))
	}
	for i, message := range clauses {
		label, numbers := "lines", lines[message]
		if len(numbers) == 1 {
			label = "line"
		} else if len(numbers) > mostLines {
			numbers = append(numbers[:mostLines], "…")
		}
		clauses[i] += " (" + label + " " + strings.Join(numbers, ", ") + ")"
	}
	return clauses
}

var ruleManifestDeclaredTrust = diag.Define(diag.Rule{
	ID: "manifest/declared-trust", Basis: diag.HostSource, Validate: diag.Note, Check: diag.Note,
	Summary: "The tier was taken from the manifest",
	Explanation: "The host overwrites access.trust. A project's package starts untrusted, an admin can raise it to trusted, " +
		"and only an installed dependency is first-party.",
	Failing: example.Manifest(`"access": {"trust": "trusted"}`),
	Passing: example.Manifest(`"access": {"trust": "untrusted"}`),
})
