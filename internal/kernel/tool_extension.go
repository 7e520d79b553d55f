package kernel

import (
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

const maxAskOnKeys = 8

// The closed lists of "x-neuralis".
var (
	ToolCategories = []string{"read", "write", "execute", "network", "machine", "credential", "admin", "unknown"}
	transports     = []string{"embedded", "mcp", "http", "stdio", "remote"}

	extensionKeys = []string{"operation", "transport", "family", "annotations", "ui", "defaults", "requires", "askOnKeys", "concurrencySafe"}
	// In any other category, either no call asks or every call does.
	askingCategories = []string{"write", "execute", "network", "machine"}
)

func (r *reader) readExtension(tool *Tool) {
	must := r.under(ruleToolExtension)
	extension := must.Object(must.Need(tool.Document, extensionKey, `{"operation": "notes.get", "transport": "embedded", "annotations": {"category": "read"}}`))
	for _, member := range extension.Members() {
		switch {
		case slices.Contains(extensionKeys, member.Key):
		case member.Key == "recovery":
			must.Fault(member.KeyPlace, "remove it: the host decides on recovery when the tool runs", `a tool cannot declare "recovery"`)
		case member.Key == "category" || member.Key == "cancellable" || strings.HasSuffix(member.Key, "Hint"):
			must.Fault(member.KeyPlace, `move it into "annotations"`, "unknown key %s", document.Label(member))
		default:
			must.UnknownKey(member, extensionKeys)
		}
	}
	r.checkOperation(must.Need(extension, "operation", `"notes.get"`))
	must.OneOf(must.Need(extension, "transport", `"embedded"`), transports...)
	must.Is(extension.Get("family"), document.String)
	must.Is(extension.Get("defaults"), document.Object)
	tool.Features = r.readRequires(extension, "tool")

	risk := r.under(ruleToolCategory)
	annotations := must.Object(risk.Need(extension, "annotations", `{"category": "read"}`))
	category := annotations.Get("category")
	if !category.Is(document.String) { // wording the choices is slow
		category = risk.Need(annotations, "category", diag.OneOf(ToolCategories))
	}
	if risk.OneOf(category, ToolCategories...) {
		tool.Category = category.Text
	}
	must.Is(annotations.Get("title"), document.String)
	must.Fields(annotations, document.Bool, "cancellable", "readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint")
	r.checkStrayGates(tool.Document, toolGateHint, "required")
	r.checkStrayGates(annotations, toolGateHint)
	r.checkRiskHints(annotations)
	r.checkAskOnKeys(tool, extension.Get("askOnKeys"), annotations)
	r.checkConcurrencySafe(extension, annotations)
}

func (r *reader) checkOperation(operation *document.Value) {
	const hint = `write words joined by dots, such as "notes.get"`
	must := r.under(ruleToolExtension)
	if !must.Is(operation, document.String) {
		return
	}
	words := strings.Split(operation.Text, ".")
	if slices.ContainsFunc(words, func(word string) bool { return !madeOf(word, toolNameCharacters) }) {
		must.Fault(operation.Place, hint, `the "operation" %s is not a dotted path`, operation.Describe())
	} else if len(words) == 1 {
		r.under(ruleToolDoubtful).Fault(operation.Place, hint, `the "operation" %s has no dot, and the host may refuse it`, operation.Describe())
	}
}

func (r *reader) checkAskOnKeys(tool *Tool, list, annotations *document.Value) {
	must := r.under(ruleToolAskOnKeys)
	if !must.Is(list, document.Array) {
		return
	}
	if count := len(list.Children); count == 0 || count > maxAskOnKeys {
		must.Fault(list.Opening(), "list the few inputs that make a call dangerous, or remove it", `"askOnKeys" must hold 1 to %d keys, not %d`, maxAskOnKeys, count)
	}
	keys, properties := must.Items(list, document.String), tool.Document.Get("properties")
	must.Distinct(keys, "key")
	for _, key := range keys[:min(len(keys), maxAskOnKeys)] { // any more are refused already
		if slices.Contains(ReservedInputKeys, key.Text) {
			must.Fault(key.Place, "name one of the tool's own inputs", `"askOnKeys" cannot name %s, which is session context`, key.Describe())
		} else if properties.Get(key.Text) == nil {
			r.findings.Add(must.Rule.At(key.Place, `"askOnKeys" names %s, which is not a root property`, key.Describe()).
				WithHint(`name a key of the top-level "properties"`).SuggestNearest(key.Text, properties.Keys()))
		}
	}
	if lacksHint(annotations, "destructiveHint") {
		must.Fault(list.KeyPlace, `set "destructiveHint": true in "annotations"`, `"askOnKeys" is only for a tool that is marked as destructive`)
	}
	if tool.Category != "" && !slices.Contains(askingCategories, tool.Category) {
		must.Fault(list.KeyPlace, "remove it, or use the category "+diag.OneOf(askingCategories), `"askOnKeys" has no effect in the category %q`, tool.Category)
	}
}

func (r *reader) checkConcurrencySafe(extension, annotations *document.Value) {
	must, safe := r.under(ruleToolConcurrencySafe), extension.Get("concurrencySafe")
	switch {
	case safe == nil:
	case !safe.IsTrue():
		must.Fault(safe.Place, "write true, without quotes, or leave the key out", `"concurrencySafe" can only be true, not %s`, safe.Describe())
	case extension.Get("askOnKeys") != nil:
		must.Fault(safe.KeyPlace, "keep one of the two", `"concurrencySafe" cannot stand beside "askOnKeys"`)
	case lacksHint(annotations, "readOnlyHint"):
		must.Fault(safe.KeyPlace, `set "readOnlyHint": true in "annotations", or remove it`, `"concurrencySafe" is only for a tool that is marked as read-only`)
	}
}

// lacksHint is false where the annotations or the hint are malformed, which has its own finding.
func lacksHint(annotations *document.Value, key string) bool {
	hint := annotations.Get(key)
	return annotations != nil && (hint == nil || hint.IsFalse())
}

var (
	ruleToolExtension = diag.Define(diag.Rule{
		ID: "tool/extension", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary: "x-neuralis is missing or malformed",
		Explanation: "It needs a dotted operation, a transport and annotations. Its only other keys are family, ui, defaults, requires, " +
			"askOnKeys and concurrencySafe.",
		Failing: example.Tool("", `"timeout": 5`),
		Passing: example.Tool("", ""),
	})
	ruleToolCategory = diag.Define(diag.Rule{
		ID: "tool/category", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary:     "A tool has no risk category, or an unknown one",
		Explanation: "The host decides by it which calls need a person's consent.",
		Failing:     example.Tool("", "").Replacing(`"read"`, `"query"`),
		Passing:     example.Tool("", ""),
	})
	ruleToolAskOnKeys = diag.Define(diag.Rule{
		ID: "tool/ask-on-keys", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary: "askOnKeys is malformed, or could have no effect",
		Explanation: "It lists 1 to 8 root inputs whose presence makes a call ask for approval. " +
			"The tool needs \"destructiveHint\": true, and the category write, execute, network or machine.",
		Failing: example.DestructiveTool(`["forced"]`),
		Passing: example.DestructiveTool(`["force"]`),
	})
	ruleToolConcurrencySafe = diag.Define(diag.Rule{
		ID: "tool/concurrency-safe", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary:     "concurrencySafe is not true, or the tool is not read-only",
		Explanation: "Calls may overlap only for a tool with \"readOnlyHint\": true and no askOnKeys.",
		Failing:     example.Tool("", `"concurrencySafe": true`),
		Passing:     example.Tool("", `"concurrencySafe": true`).Replacing(`"read"`, `"read", "readOnlyHint": true`),
	})
)
