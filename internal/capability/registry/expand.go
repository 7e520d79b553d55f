package registry

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"neuralis/internal/capability"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

const provenanceKey = "_capability_provenance"

// A Resolver finds a capability by slug. For one that does not exist, its error is a *Refusal.
type Resolver func(slug string) (Record, error)

// Draft expands a copy of a draft. The result counts only if no finding is an error.
// The error is the resolver's, where it is not a refusal.
func Draft(draft *document.Value, resolve Resolver) (*document.Value, diag.List, error) {
	e := &expander{resolve: resolve, used: map[string]*firstUse{}, singletons: map[string]*stage{}, variables: map[string]bool{}}
	e.must = document.Under(ruleCapabilityDraft, &e.findings)
	root := document.Clone(draft)
	if !e.must.Expect(root, document.Object, "a draft") {
		return nil, e.findings, nil
	}
	if root.Get("stages") == nil {
		e.findings.Add(ruleCapabilityDraft.At(root.Place, `the draft has no "stages"`).WithHint(`write {"stages": [{"id": "main", "config": {"tools": ["capability:SLUG"]}}]}`))
	}
	for i, value := range e.must.Member(root, "stages", document.Array).Items() {
		if e.must.Expect(value, document.Object, "a stage") {
			e.expandStage(value, i)
		}
	}
	if len(e.order) > 0 && !e.unresolved {
		e.checkReads(root)
	}
	e.stampProvenance(root)
	return root, e.findings, e.err
}

type expander struct {
	resolve  Resolver
	used     map[string]*firstUse
	order    []*firstUse
	findings diag.List
	must     document.Shape
	err      error

	singletons map[string]*stage // the first stage that enables each
	variables  map[string]bool   // the names that are declared
	unresolved bool              // a ref is not found, so what it declares is not known
}

// A firstUse is a capability, and the first ref to it.
type firstUse struct {
	Record
	ref *document.Value
}

// A stage is being expanded in place.
type stage struct {
	*document.Value
	name    string // quoted, for messages
	config  *document.Value
	enabled map[string]bool // the slugs of its refs, built-ins among them
	// owners says which capability made an entry, by the entry's description. Any other is the draft's.
	owners map[string]string
	index  document.Index
	named  map[*document.Value]map[string]*document.Value // the items of each list, by name
}

// A use is one capability in one stage.
type use struct {
	*expander
	stage    *stage
	ref      *document.Value
	slug     string // quoted, for messages
	manifest capability.Manifest
	config   *capability.Configuration
}

func (e *expander) expandStage(value *document.Value, index int) {
	s := &stage{
		Value: value, name: strconv.Itoa(index + 1), config: document.First(value, "config"),
		enabled: map[string]bool{}, owners: map[string]string{}, index: document.Index{}, named: map[*document.Value]map[string]*document.Value{},
	}
	if id := value.Get("id"); id != nil {
		s.name = id.Describe()
	}
	e.findings.Add(capability.MisspeltKeys(s.config, "capability_configs", "tool_logic")...)
	e.findings.Add(capability.MisspeltLogic(s.config)...)
	tools := document.First(s.config, "tools")
	if !e.must.Expect(s.config, document.Object, `a stage's "config"`) || !e.must.Expect(tools, document.Array, `a stage's "tools"`) {
		return
	}
	for _, ref := range tools.Strings() {
		if slug := capability.RefSlug(ref); slug != ref {
			s.enabled[slug] = true
		}
	}
	e.must.Expect(document.First(s.config, "capability_configs"), document.Object, `a stage's "capability_configs"`)
	var uses []*use
	var kept []*document.Value
	listed, used := tools.StringSet(), map[string]bool{}
	for _, ref := range tools.Children {
		if strings.HasPrefix(ref.Str(), capability.BuiltinPrefix) {
			e.checkBuiltin(s, ref)
		}
		if !strings.HasPrefix(ref.Str(), capability.RefPrefix) {
			kept = append(kept, ref)
			continue
		}
		if used[ref.Text] {
			continue
		}
		u := e.enable(s, ref)
		if u == nil {
			continue
		}
		used[ref.Text], uses = true, append(uses, u)
		for _, tool := range u.manifest.Tools() {
			if !tool.IsInline() && !listed[tool.Target()] {
				listed[tool.Target()], kept = true, append(kept, document.NewString(tool.Target()))
			}
		}
	}
	tools.Children = kept
	for _, u := range uses {
		u.checkConstraints()
	}
	for _, u := range uses {
		u.merge()
	}
	e.mergePrompts(s, uses)
	e.checkConfigurations(s, uses)
}

// enable resolves a ref. It gives nil once it has recorded why it cannot.
func (e *expander) enable(s *stage, ref *document.Value) *use {
	slug := strings.TrimPrefix(ref.Text, capability.RefPrefix)
	first, again := e.used[slug]
	if !again {
		record, err := e.resolve(slug)
		if refusal, ok := errors.AsType[*Refusal](err); ok {
			e.unresolved = true
			e.findings.Add(ruleCapabilityUnknownRef.At(ref.Place, "%s", refusal.Message).WithHint("%s", refusal.Hint))
			return nil
		} else if err != nil {
			e.err = err
			return nil
		}
		first = &firstUse{record, ref}
		e.used[slug], e.order = first, append(e.order, first)
	}
	values := document.First(s.config.Get("capability_configs"), slug)
	return &use{e, s, ref, diag.Quote(slug), first.Manifest, &capability.Configuration{Values: values}}
}

// stampProvenance keeps what an earlier expansion recorded of other capabilities, whose tools are still there.
func (e *expander) stampProvenance(root *document.Value) {
	if len(e.order) == 0 {
		return
	}
	entries := slices.DeleteFunc(root.Get(provenanceKey).Items(), func(entry *document.Value) bool { return e.used[entry.Get("slug").Str()] != nil })
	for _, used := range e.order {
		entry := document.NewObject()
		document.SetMember(entry, "slug", document.NewString(used.Slug))
		document.SetMember(entry, "definition_id", document.NewString(used.DefinitionID))
		document.SetMember(entry, "version", document.NewNumber(strconv.Itoa(used.Version)))
		document.SetMember(entry, "manifest_snapshot", used.Manifest.Value)
		entries = append(entries, entry)
	}
	document.SetMember(root, provenanceKey, document.NewArray(entries...))
}

var (
	ruleCapabilityDraft = diag.Define(diag.Rule{
		ID: "capability/draft", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error, Command: example.ExpandDraft,
		Summary:     "A draft does not have the expected form",
		Explanation: "A draft is {\"stages\": [{\"id\", \"type\", \"prompt\", \"config\"}]}, and what a capability merges into must be a list or an object as the manual says.",
		Failing:     example.Workspace("").And(example.File("draft.json", `{"stages": {"main": {}}}`)),
		Passing:     example.Workspace("").And(example.Draft("")),
	})
	ruleCapabilityUnknownRef = diag.Define(diag.Rule{
		ID: "capability/unknown-ref", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: example.ExpandDraft,
		Summary:     "A draft refers to a capability that the registry does not have",
		Explanation: "Publish or import the capability first. One of the host's own is written builtin:SLUG.",
		Failing:     example.Workspace("").And(example.Draft("")).Replacing(":orders", ":order"),
		Passing:     example.Workspace("").And(example.Draft("")),
	})
	ruleCapabilitySingleton = diag.Define(diag.Rule{
		ID: "capability/singleton", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: example.ExpandDraft,
		Summary:     "A singleton capability is enabled in more than one stage",
		Explanation: "Its constraints allow it once in an agent.",
		Failing:     example.Constrained(`"singleton": true`).And(example.Draft("")).Replacing("[{", `[{"id": "first", "config": {"tools": ["capability:orders"]}}, {`),
		Passing:     example.Constrained(`"singleton": true`).And(example.Draft("")),
	})
)
