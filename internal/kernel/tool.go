package kernel

import (
	"cmp"
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/hostkit"
	"neuralis/internal/schema"
)

const (
	maxToolName        = 64
	toolNameCharacters = alphanumeric + "_-"
	extensionKey       = "x-neuralis"
)

// ReservedInputKeys are the session's fields, and its own name. None may be a root property of a tool.
var ReservedInputKeys = []string{
	"userId", "projectId", "agentId", "conversationId", "requestId", "toolUseId", "delegateRunId", "delegateMode",
	"role", "priority", "grantedFeatures", "spendLimits", "llmRateLimitRpm", "agentAccess", "agentOwnership", "session",
}

// LikelyReservedInputKeys are session fields in the host's source that the specification's list leaves out.
var LikelyReservedInputKeys = []string{"displayName", "rolePriorities"}

var legacyExtensions = []string{"x-tool", "x-output", "x-validation"}

// A Tool is tools/NAME.json. Its JSON is part of an Inspection.
type Tool struct {
	Name        string   `json:"name"`
	Path        string   `json:"path"`
	Description string   `json:"description"`
	Category    string   `json:"category"`                   // annotations.category: the risk
	Features    []string `json:"requiredFeatures,omitempty"` // a caller needs all of them

	// Document is the file as written; nil if it is not JSON.
	Document *document.Value `json:"-"`
	// InputSchema is what arguments are held to: Document without x-neuralis, and with its open bags normalised.
	InputSchema *document.Value `json:"inputSchema"`

	resolved func() *schema.Schema
}

// CheckArguments says what is wrong with a call's arguments, in words for the caller. It is safe for concurrent use.
func (t *Tool) CheckArguments(arguments json.RawMessage) error {
	if t.InputSchema == nil {
		return errors.New(t.Path + " holds no schema")
	}
	var findings diag.List
	value := document.ParseJSON(diag.NewSource("", string(arguments)), &findings)
	if i := slices.IndexFunc(findings, func(f diag.Finding) bool { return f.Severity == diag.Error }); i >= 0 {
		return errors.New("the arguments cannot be read: " + findings[i].Message)
	}
	return t.resolved().Admit(t.InputSchema, value, "the input")
}

func (r *reader) readTool(file entry) *Tool {
	tool := &Tool{Name: strings.TrimSuffix(path.Base(file.path), ".json"), Path: file.path, Document: r.readJSON(file)}
	root := tool.Document
	if !r.under(ruleToolRoot).Expect(root, document.Object, "a tool") {
		return tool
	}
	if wrapped := cmp.Or(root.Get("inputSchema"), root.Get("input_schema")); wrapped.Is(document.Object) && root.Get("type") == nil {
		r.under(ruleToolRoot).Fault(wrapped.KeyPlace, "move its members to the top level; `neuralis add tool NAME --from FILE` converts an MCP tool",
			"a tool's file is the input schema itself, with no %q around it", wrapped.Key)
		return tool
	}
	tool.Description = root.Get("description").Str()
	r.checkToolRoot(tool)
	r.readExtension(tool)

	// Where an authoring rule has spoken, the metaschema's word on the same value would be a second finding for one cause.
	var faults diag.List
	schema.Check(root, &faults)
	schema.CheckForAJV(root, &faults)
	refused := r.refusedPlaces()
	r.findings.Add(slices.DeleteFunc(faults, func(fault diag.Finding) bool { return refused[fault.Place] })...)
	tool.InputSchema = normalise(root)
	tool.resolved = sync.OnceValue(func() *schema.Schema { return schema.New(tool.InputSchema) })
	return tool
}

// checkToolNames goes by hostkit's verdict, or without one by the model providers' usual rule.
func (r *reader) checkToolNames(verdict *hostkit.ToolNameVerdict) {
	must := r.under(ruleToolName)
	for _, tool := range r.pkg.Tools {
		switch {
		case verdict != nil && slices.Contains(verdict.Refused, tool.Name):
			must.Fault(diag.InFile(r.pkg.Abs(tool.Path)), "rename the file and its handler",
				"the installed kernel refuses the tool name %s; its pattern is %s", diag.Quote(tool.Name), diag.Printable(verdict.Pattern))
		case verdict == nil && (!madeOf(tool.Name, toolNameCharacters) || len(tool.Name) > maxToolName):
			better := cmp.Or(replaceOthers(tool.Name, toolNameCharacters, "_"), "my_tool")
			must.Fault(diag.InFile(r.pkg.Abs(tool.Path)), "rename the file, for example to "+better[:min(len(better), maxToolName)]+".json",
				`the tool name %s must be 1 to %d ASCII letters, digits, "_" and "-"`, diag.Quote(tool.Name), maxToolName)
		}
	}
}

func (r *reader) checkToolRoot(tool *Tool) {
	root, must := tool.Document, r.under(ruleToolRoot)
	r.checkDraft(root)
	if title := root.Get("title"); title == nil {
		after := slices.Index(root.Children, root.Get("$schema"))
		r.findings.Add(ruleToolTitle.At(root.Opening(), `"title" is missing`).WithHint(`add "title": %s`, diag.Quote(tool.Name)).
			WithFix(root.Insert(after+1, "title", document.QuoteJSON(tool.Name))))
	} else if title.Is(document.String) && strings.TrimSpace(title.Text) == "" {
		r.findings.Add(ruleToolTitle.At(title.Place, `"title" is empty`).WithHint("write %s", diag.Quote(tool.Name)).WithFix(title.Replace(document.QuoteJSON(tool.Name))))
	}
	if kind := must.Need(root, "type", `"object"`); kind != nil && kind.Str() != "object" {
		must.Fault(kind.Place, `write "object", and put the input under "properties"`, `the root "type" must be "object", not %s`, kind.Describe())
	}
	if others := must.Need(root, "additionalProperties", "false"); others != nil && !others.IsFalse() {
		must.Fault(others.Place, "write false, without quotes; a nested object may be open", `the root "additionalProperties" must be false, not %s`, others.Describe())
	}
	r.checkLegacyExtensions(root)
	for _, property := range root.Get("properties").Members() {
		if slices.Contains(ReservedInputKeys, property.Key) {
			hint := "rename it, or nest it in an object"
			if slices.Contains([]string{"userId", "projectId", "agentId"}, property.Key) {
				hint = "read it from ctx.session." + property.Key + ", or rename it if it means something else"
			}
			r.under(ruleToolReservedInputKey).Fault(property.KeyPlace, hint, "%q is session context and cannot be a root input property", property.Key)
		} else if slices.Contains(LikelyReservedInputKeys, property.Key) {
			r.under(ruleToolSessionField).Fault(property.KeyPlace, "rename it, or nest it in an object",
				"%q is a field of the host's session, so the host may refuse it as a root input property", property.Key)
		}
	}
}

func (r *reader) checkLegacyExtensions(root *document.Value) {
	const hint = `remove it; the one extension is "x-neuralis", at the top level`
	schema.Walk(root, func(node *schema.Node) {
		for _, member := range node.Value.Members() {
			switch {
			case !slices.Contains(legacyExtensions, member.Key):
			case node.Parent == nil:
				r.under(ruleToolLegacyExtension).Fault(member.KeyPlace, hint, "the legacy extension %q is refused", member.Key)
			default:
				r.under(ruleToolDoubtful).Fault(member.KeyPlace, hint, "nothing reads the legacy extension %q, and the host may refuse it here too", member.Key)
			}
		}
	})
}

func (r *reader) checkDraft(root *document.Value) {
	wanted := document.QuoteJSON(schema.Draft07)
	refuse := func(finding diag.Finding, hint string, fix diag.Edit) {
		// With such a keyword, naming another draft would silently change what the schema admits.
		if keyword := schema.LaterKeyword(root); keyword != nil {
			r.findings.Add(finding.WithHint("%s, and rewrite %q, which draft-07 ignores", hint, keyword.Key))
			return
		}
		r.findings.Add(finding.WithHint("%s", hint).WithFix(fix))
	}
	switch draft := root.Get("$schema"); {
	case draft == nil:
		refuse(ruleToolDraft.At(root.Opening(), `"$schema" is missing`), `add "$schema": `+wanted, root.Insert(0, "$schema", wanted))
	case draft.Str()+"#" == schema.Draft07:
		r.findings.Add(ruleToolDoubtful.At(draft.Place, `the host may refuse a "$schema" without its final #`).WithHint("write %s", wanted).WithFix(draft.Replace(wanted)))
	case draft.Str() != schema.Draft07:
		refuse(ruleToolDraft.At(draft.Place, `"$schema" must be JSON Schema draft-07, not %s`, draft.Describe()), "write "+wanted, draft.Replace(wanted))
	}
}

// safeKeyPattern keeps an open object from taking keys that pollute prototypes, or that the host reserves.
const safeKeyPattern = `^(?!__|\$|constructor$|prototype$)`

// normalise gives a tool's input schema: its document without the extension, and with "propertyNames" on each
// nested object that is open and has none.
func normalise(root *document.Value) *document.Value {
	input := new(*root)
	input.Children = root.MembersExcept(extensionKey)
	if openBags(input) != nil { // most tools have none, and need no copy
		input = document.Clone(input)
		for _, bag := range openBags(input) {
			pattern := &document.Value{Kind: document.String, Text: safeKeyPattern, Place: bag.Place}
			document.SetMember(document.EnsureMember(bag, "propertyNames", document.Object), "pattern", pattern)
		}
	}
	return input
}

func openBags(root *document.Value) (bags []*document.Value) {
	schema.Walk(root, func(node *schema.Node) {
		if node.Parent != nil && node.Value.Get("additionalProperties").IsTrue() && node.Value.Get("propertyNames") == nil {
			bags = append(bags, node.Value)
		}
	})
	return bags
}

var (
	ruleToolName = diag.Define(diag.Rule{
		ID: "tool/name", Basis: diag.Inference, Validate: diag.Error, Check: diag.Error,
		Summary:     "A tool's name is not safe to send to a model",
		Explanation: "The name is the file's. Model providers take 1 to 64 ASCII letters, digits, underscores and hyphens, and no dots. An installed kernel's own rule replaces that one.",
		Failing:     example.Tool("", "").At("tools/notes.search.json"),
		Passing:     example.Tool("", "").At("tools/notes_search.json"),
	})
	ruleToolDraft = diag.Define(diag.Rule{
		ID: "tool/draft", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary:     "A tool does not declare JSON Schema draft-07",
		Explanation: "The host reads no other draft. `neuralis check --fix` writes the line; the keywords of a later draft, such as prefixItems, are yours to rewrite.",
		Failing:     example.Tool("", "").Replacing("http://json-schema.org/draft-07/schema#", "https://json-schema.org/draft/2020-12/schema"),
		Passing:     example.Tool("", ""),
	})
	ruleToolTitle = diag.Define(diag.Rule{
		ID: "tool/title", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary:     "A tool has no title",
		Explanation: "The host demands one, though the tool's name comes from its file. `neuralis check --fix` uses that name.",
		Failing:     example.Tool("", "").Replacing(`"title": "echo", `, ""),
		Passing:     example.Tool("", ""),
	})
	ruleToolRoot = diag.Define(diag.Rule{
		ID: "tool/root", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary:     "A tool's input is not a closed object",
		Explanation: "The file is the input schema itself, with \"type\": \"object\" and \"additionalProperties\": false at its root.",
		Failing:     example.Tool("", "").Replacing("false", "true"),
		Passing:     example.Tool("", ""),
	})
	ruleToolLegacyExtension = diag.Define(diag.Rule{
		ID: "tool/legacy-extension", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary:     "A tool has x-tool, x-output or x-validation",
		Explanation: "x-neuralis has taken their place.",
		Failing:     example.Tool(`"x-output": {}`, ""),
		Passing:     example.Tool("", ""),
	})
	ruleToolReservedInputKey = diag.Define(diag.Rule{
		ID: "tool/reserved-input-key", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary:     "A root input is named like a field of the session",
		Explanation: "Who is calling comes from the verified session, never from the model. The same names are allowed within a nested object.",
		Failing:     example.Tool(`"properties": {"priority": {"type": "integer"}}`, ""),
		Passing:     example.Tool(`"properties": {"urgency": {"type": "integer"}}`, ""),
	})
	ruleToolSessionField = diag.Define(diag.Rule{
		ID: "tool/session-field", Basis: diag.Inference, Validate: diag.Warning, Check: diag.Warning,
		Summary:     "A root input is named displayName or rolePriorities",
		Explanation: "The host's session has both fields, and the host refuses a root input that is named like one. Its documented list leaves these two out.",
		Failing:     example.Tool(`"properties": {"displayName": {"type": "string"}}`, ""),
		Passing:     example.Tool(`"properties": {"label": {"type": "string"}}`, ""),
	})
	ruleToolDoubtful = diag.Define(diag.Rule{
		ID: "tool/doubtful", Basis: diag.Inference, Validate: diag.Warning, Check: diag.Warning,
		Summary:     "A tool is nearly as the host's documentation asks",
		Explanation: "How exactly the host compares this value is not public, so it may refuse the package.",
		Failing:     example.Tool("", "").Replacing("demo.echo", "echo"),
		Passing:     example.Tool("", ""),
	})
)
