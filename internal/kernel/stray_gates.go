package kernel

import (
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

// Where each kind of gate belongs.
const (
	packageGateHint  = `a package is gated by "requires": {"accessFeature": "..."}, in the definition`
	toolGateHint     = `a tool's gates are "requires": {"features": [...]} and "askOnKeys": [...], directly in "x-neuralis"`
	gateHint         = `the gate is "requires": {"features": [...]}, at the top level of the surface or the workflow`
	markdownGateHint = "write requiredFeatures: [one.feature, other.feature], at the top level"
)

// meansGate reports whether a member that the host does not read was written to keep callers out.
// Everyday words such as "features" and "requires" count only if their value names features.
func (r *reader) meansGate(member *document.Value) bool {
	ids := member.Strings()
	if member.Str() != "" {
		ids = strings.Fields(strings.ReplaceAll(member.Text, ",", " "))
	}
	isProvided := func(id string) bool {
		return slices.ContainsFunc(r.pkg.Provided, func(f Feature) bool { return f.ID == id })
	}
	switch {
	case len(ids)+len(member.Children) == 0, member.Key == "featured":
		return false
	case diag.Resembles(member.Key, "requiredFeatures", "requireFeature", "accessFeature", "askOnKeys"):
		return true
	case diag.Resembles(member.Key, "feature", "features"):
		return slices.ContainsFunc(ids, isProvided) || len(ids) > 0 && !slices.ContainsFunc(ids, func(id string) bool { return !isDottedID(id) })
	case diag.Resembles(member.Key, "requires", "requirements"):
		return slices.ContainsFunc(ids, isProvided) || slices.ContainsFunc(member.Members(), r.meansGateInRequires)
	}
	return false
}

// meansGateInRequires is meansGate for a member of a "requires", where fewer words are innocent.
func (r *reader) meansGateInRequires(member *document.Value) bool {
	isEmpty := member.Str() == "" && len(member.Children) == 0
	return !isEmpty && diag.Resembles(member.Key, "feature", "features", "escalations") || r.meansGate(member)
}

// isDottedID reports whether a text has the usual form of a feature's id, such as notes.read.
func isDottedID(text string) bool {
	words := strings.Split(text, ".")
	return len(words) > 1 && !slices.ContainsFunc(words, func(word string) bool { return !madeOf(word, toolNameCharacters) })
}

// checkStrayGates reports the gates among the members of an object that the host does not read.
func (r *reader) checkStrayGates(object *document.Value, hint string, read ...string) {
	for _, member := range object.MembersExcept(read...) {
		if r.meansGate(member) {
			r.reportStrayGate(member, hint, read)
		}
	}
}

// checkRequiresKeys reports the members of a "requires" that the host does not read.
func (r *reader) checkRequiresKeys(requires *document.Value, hint string, read ...string) {
	for _, member := range requires.MembersExcept(read...) {
		if r.meansGateInRequires(member) {
			r.reportStrayGate(member, hint, read)
		} else {
			r.under(ruleRequiresUnknownKey).UnknownKey(member, read)
		}
	}
}

func (r *reader) reportStrayGate(member *document.Value, hint string, read []string) {
	r.findings.Add(ruleRequiresStrayGate.At(member.KeyPlace, "the host does not read %s here, so it guards nothing", document.Label(member)).
		WithHint("%s", hint).SuggestNearest(member.Key, read))
}

// checkRiskHints reports a misspelt "destructiveHint", without which a client may not ask before a call.
func (r *reader) checkRiskHints(annotations *document.Value) {
	const hint = "destructiveHint"
	for _, member := range annotations.Members() {
		if member.IsTrue() && annotations.Get(hint) == nil && diag.Resembles(member.Key, hint, "destructive", "isDestructive") {
			r.reportStrayGate(member, `write "destructiveHint": true`, []string{hint})
		}
	}
}

// withoutEchoes drops the general warnings on a key that is reported as a stray gate.
func withoutEchoes(findings diag.List) diag.List {
	gates := map[diag.Place]bool{}
	for _, finding := range findings {
		if finding.Rule == ruleRequiresStrayGate {
			gates[finding.Place] = true
		}
	}
	return slices.DeleteFunc(findings, func(f diag.Finding) bool { return gates[f.Place] && f.Rule.Check < diag.Error })
}

var ruleRequiresStrayGate = diag.Define(diag.Rule{
	ID: "requires/stray-gate", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Error, OpensGate: true,
	Summary:     "A gate is misspelt, or stands where the host does not read it",
	Explanation: "The host loads the package without that gate, so everyone gets in, or a call runs without asking.",
	Failing:     example.Tool("", `"requires": {"feature": ["files.read"]}`),
	Passing:     example.Tool("", `"requires": {"features": ["files.read"]}`),
})
