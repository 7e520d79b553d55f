package capability

import (
	"path"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

// synonyms are words that authors use in place of a known key.
var synonyms = map[string][]string{
	gateKind:        {"when", "if", "condition", "gate", "guard", "available", "availability", "available_if", "enabled_when", "enabled_if", "allowed_when", "only_when"},
	"body_template": {"body"},
	"parameters":    {"params", "arguments", "input_schema"},
	"bind":          {"binding", "bindings"},
	"requires":      {"depends_on", "dependencies"},
}

// intended returns the known name that a word may stand for, or "".
// Two edits turn many short words into others, so such a match is only a Note.
func intended(word string, known []string) (string, diag.Severity) {
	word = strings.ToLower(word)
	if i := slices.IndexFunc(known, func(name string) bool { return slices.Contains(synonyms[name], word) }); i >= 0 {
		return known[i], diag.Warning
	}
	near := diag.Nearest(word, known, 1)
	if len(near) == 0 || strings.HasPrefix(word, "x-") {
		return "", diag.Off
	}
	const shortWord = 5
	sameLetters := slices.Equal(slices.Sorted(slices.Values([]rune(word))), slices.Sorted(slices.Values([]rune(near[0]))))
	if len(word) <= shortWord && !sameLetters && levenshtein.ComputeDistance(word, near[0]) > 1 {
		return near[0], diag.Note
	}
	return near[0], diag.Warning
}

// constraintKeys are the members of "constraints" that keep a capability out of a stage.
var constraintKeys = []string{"singleton", "stage_types", "requires", "expressions"}

// isGuard reports whether a member, if it had the key, would restrict a tool or the capability.
func isGuard(key string, member *document.Value) bool {
	if key == "logic" { // "login" is a word too
		return member.Is(document.Array) && len(member.Children) > 0
	}
	return slices.Contains(constraintKeys, key) || slices.Contains([]string{gateKind, toolLogicKind, "expression", "bind", "literal", "variable", "constraints", "egress_domains"}, key)
}

func strayGate(member *document.Value) diag.Finding {
	return ruleCapabilityStrayGate.At(member.KeyPlace, "%s means nothing here, so it guards nothing", diag.Quote(member.Key))
}

// MisspeltLogic reports the misspelt keys of the logic that a stage of a draft has itself.
func MisspeltLogic(config *document.Value) (findings diag.List) {
	for _, logic := range config.Get(toolLogicKind).Members() {
		findings.Add(MisspeltKeys(logic, gateKind, "unavailable_message", "bind", "capture")...)
	}
	return findings
}

// MisspeltKeys reports each unknown key of an object that is close to a known one.
func MisspeltKeys(object *document.Value, known ...string) diag.List {
	var findings diag.List
	for _, member := range object.MembersExcept(known...) {
		near, severity := intended(member.Key, known)
		if near == "" || severity == diag.Note && object.Get(near) != nil {
			continue
		}
		if severity == diag.Warning && isGuard(near, member) && !document.Present(object.Get(near)) {
			findings.Add(strayGate(member).Suggest(member.Key, near))
			continue
		}
		finding := ruleCapabilityMisspeltKey.At(member.KeyPlace, "%s means nothing here, and passes through unread", diag.Quote(member.Key)).
			Suggest(member.Key, near)
		finding.Severity = severity
		findings.Add(finding)
	}
	return findings
}

func (v *validator) checkKeys(object *document.Value, known ...string) {
	v.findings.Add(MisspeltKeys(object, known...)...)
}

// checkMisplacedLogic reports a gate or a bind that is written in a tool, where it guards nothing.
func (v *validator) checkMisplacedLogic(tool Tool) {
	members := slices.Concat(tool.Members(), tool.Get("config").Members())
	for _, member := range members {
		isSynonym := member.Is(document.String) && strings.Contains(member.Key, "_") && slices.Contains(synonyms[gateKind], member.Key)
		if isLogic(member) || isSynonym {
			v.add(strayGate(member).WithHint(`move it to logic.json, into {"kind": "tool_logic", "tool": %s}`, diag.Quote(tool.Name())))
		}
	}
}

func isLogic(member *document.Value) bool {
	return diag.Resembles(member.Key, gateKind, toolLogicKind) || member.Key == "bind"
}

// checkMisplacedGuards reports logic and constraints that stand outside their sections.
func (v *validator) checkMisplacedGuards() {
	for _, member := range slices.Concat(v.manifest.Members(), v.manifest.Get("constraints").Members()) {
		if isLogic(member) {
			v.add(strayGate(member).WithHint(`move it to logic.json, into {"kind": "tool_logic", "tool": "NAME"}`))
		}
	}
	for _, member := range v.manifest.Members() {
		if slices.Contains(constraintKeys, member.Key) {
			v.add(strayGate(member).WithHint("move it to constraints.json"))
		}
	}
}

// sectionExtensions are those that a file meant as a section may have.
var sectionExtensions = []string{"", ".json", ".jsonc", ".json5", ".jsn", ".josn", ".yaml", ".yml", ".md", ".markdown", ".txt"}

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// checkFileNames reports each file whose name is close to a section's.
func (w *Workspace) checkFileNames() {
	files := workspaceFiles()
	stems := mapped(files, withoutExtension)
	entries, _ := w.files.ReadDir(w.Dir) // capability.json was read from it
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		if entry.IsDir() || slices.Contains(files, entry.Name()) || strings.HasPrefix(name, ".") || !slices.Contains(sectionExtensions, path.Ext(name)) {
			continue
		}
		stem := withoutExtension(name)
		if slices.Contains(files, stem) { // as in prompt.md.txt
			stem = withoutExtension(stem)
		}
		near, severity := intended(stem, stems)
		if severity != diag.Warning {
			continue
		}
		// Notes on a section, such as testing.md, are not that section.
		if file := files[slices.Index(stems, near)]; path.Ext(name) != ".md" || file == promptFile {
			rule := ruleCapabilityMisnamedFile
			if w.holdsGuards(entry.Name(), near) {
				rule = ruleCapabilityStrayGate
			}
			w.Findings.Add(rule.At(diag.InFile(w.path(entry.Name())), "%s is not a file of a workspace, so its content is left out", diag.Quote(entry.Name())).
				WithHint("did you mean %s?", diag.Quote(file)).WithSuggestion(diag.Suggestion{Title: "Rename the file to " + diag.Quote(file), RenameTo: file}))
		}
	}
}

// holdsGuards reports whether a misnamed file has gates or constraints in it. It may be in any format, so it is only searched.
func (w *Workspace) holdsGuards(name, section string) bool {
	words := map[string][]string{"logic": {gateKind, toolLogicKind}, "constraints": constraintKeys}[section]
	if words == nil || !w.files.ReallyWithin(w.Dir, w.path(name)) {
		return false
	}
	source := document.Read(w.files, w.path(name), new(diag.List))
	return source != nil && slices.ContainsFunc(words, func(word string) bool { return strings.Contains(source.Text, word) })
}

var (
	ruleCapabilityStrayGate = diag.Define(diag.Rule{
		ID: "capability/stray-gate", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error, OpensGate: true, Command: example.ValidateCapability,
		Summary:     "A gate, a bind or a constraint is misspelt or misplaced",
		Explanation: "It would pass through unread, and leave open what it was meant to guard. Start a key of your own with x-.",
		Failing:     example.Constrained(`"singelton": true`),
		Passing:     example.Constrained(`"singleton": true`),
	})
	ruleCapabilityMisspeltKey = diag.Define(diag.Rule{
		ID: "capability/misspelt-key", Basis: diag.Advice, Validate: diag.Warning, Check: diag.Warning, Command: example.ValidateCapability,
		Summary:     "An unknown key looks like a known one",
		Explanation: "It passes through and has no effect. Start a key of your own with x-.",
		Failing:     example.Constrained(`"scoep": "stage"`),
		Passing:     example.Constrained(`"scope": "stage"`),
	})
	ruleCapabilityMisnamedFile = diag.Define(diag.Rule{
		ID: "capability/misnamed-file", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Warning, Command: example.ValidateCapability,
		Summary:     "A file's name looks like that of a section",
		Explanation: "Only the exact names are read, letter case included, so the capability is published without this file.",
		Failing:     example.Workspace("").And(example.File("config_schema.json", `{"type": "object"}`)),
		Passing:     example.Workspace("").And(example.File("config-schema.json", `{"type": "object"}`)),
	})
)
