package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/secret"
)

// A Rule is one entry of the catalogue. `explain`, SARIF and docs/rules.md are made from it.
type Rule struct {
	ID    string // "area/name"; a promise to users once released
	Basis Basis
	// Validate is the severity everywhere but under `check`. It is Off for a lint.
	Validate, Check Severity
	// OpensGate marks a fault that leaves open what its author meant to guard. The host accepts it, so only its own verdict
	// keeps the Validate severity. Every other command takes it for an error, unless an override says otherwise.
	OpensGate bool
	// NeverFolded marks a rule whose notes tell of something left out or not checked. The text view only counts other notes.
	NeverFolded bool
	Summary     string // one line, without a full stop
	Explanation string // why it matters and what to do

	// Command shows the rule when run on the examples: the words after `neuralis`. The default is "check".
	Command string
	// Failing gives a finding of this rule, and Passing gives neither that nor any error. A test runs both.
	// An example that has no package.json runs beside a minimal one.
	Failing, Passing Example
	// BeforePassing is a command that the passing example needs first, if any.
	BeforePassing string
}

// A Basis says what a rule rests on, as a phrase for the reference.
type Basis string

// The bases, from the most certain to the least.
const (
	Spec       Basis = "the specification"
	HostSource Basis = "the host's source"
	Inference  Basis = "our inference"
	Advice     Basis = "our advice"
)

var catalogue []*Rule

// Define adds a rule to the catalogue. Call it for a package-level variable, in the file that reports the rule.
func Define(rule Rule) *Rule {
	rule.Command = cmp.Or(rule.Command, "check")
	catalogue = append(catalogue, &rule)
	return &rule
}

// Rules lists the catalogue by id.
func Rules() []*Rule {
	return slices.SortedFunc(slices.Values(catalogue), func(a, b *Rule) int { return cmp.Compare(a.ID, b.ID) })
}

// RuleIDs lists the id of every rule, in order.
func RuleIDs() []string {
	var ids []string
	for _, rule := range Rules() {
		ids = append(ids, rule.ID)
	}
	return ids
}

// Lookup finds a rule by id, or gives nil.
func Lookup(id string) *Rule {
	if i := slices.IndexFunc(catalogue, func(rule *Rule) bool { return rule.ID == id }); i >= 0 {
		return catalogue[i]
	}
	return nil
}

// Area is the part of the id before the slash.
func (r *Rule) Area() string {
	area, _, _ := strings.Cut(r.ID, "/")
	return area
}

// Name is the part of the id after the slash.
func (r *Rule) Name() string {
	return strings.TrimPrefix(r.ID, r.Area()+"/")
}

// At makes a finding of this rule. Pass users' text through Quote. Tokens in the message are masked.
func (r *Rule) At(place Place, format string, args ...any) Finding {
	return Finding{Rule: r, Severity: r.Validate, Place: place, Message: secret.MaskTokens(fmt.Sprintf(format, args...))}
}
