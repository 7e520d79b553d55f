package kernel

import (
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

// firePlaceholders are filled in by the engine at each run.
var firePlaceholders = []string{"WORKFLOW_DIR", "WORKFLOW_STATE_URI", "FIRE_TIME"}

func (r *reader) checkInputs(inputs, instruction *document.Value) {
	must := r.under(ruleWorkflowInput)
	if inputs != nil && !must.Is(inputs, document.Object) {
		return
	}
	used := r.checkPlaceholders(instruction, slices.Concat(inputs.Keys(), firePlaceholders))
	for _, input := range inputs.Members() {
		switch {
		case slices.Contains(firePlaceholders, input.Key):
			must.Fault(input.KeyPlace, "rename the input, or remove it and keep the placeholder", "%q is filled in at each run, and cannot be an input", input.Key)
		case !used[input.Key] && instruction.Is(document.String):
			r.under(ruleWorkflowUnusedInput).Fault(input.KeyPlace, "write {{"+diag.Printable(input.Key)+"}} in the instruction, or remove the input", "the instruction never uses the input %s", document.Label(input))
		}
		if must.Is(input, document.Object) {
			r.checkInput(input)
		}
	}
}

func (r *reader) checkInput(input *document.Value) {
	must, should := r.under(ruleWorkflowInput), r.under(ruleWorkflowDoubtful)
	should.Closed(input, "description", "required", "type", "default", "options")
	must.Is(input.Get("description"), document.String)
	must.Is(input.Get("required"), document.Bool)
	kind, value, options := input.Get("type"), input.Get("default"), input.Get("options")
	must.OneOf(kind, "string", "choice", "boolean")
	should.Distinct(must.Items(options, document.String), "option")
	choices := options.Strings()
	switch {
	case kind.Str() == "choice" && (options == nil || options.Is(document.Array) && len(options.Children) == 0):
		must.Fault(kind.Place, `add "options": ["one", "other"]`, "a choice has no options to choose from")
	case value.Is(document.Array) || value.Is(document.Object):
		must.Is(value, document.String)
	case kind.Str() == "choice" && choices != nil:
		should.OneOf(value, choices...)
	case kind.Str() == "boolean" && value.Str() != "true" && value.Str() != "false":
		should.Is(value, document.Bool)
	case kind.Str() == "string":
		should.Is(value, document.String)
	}
}

// checkPlaceholders reports each {{KEY}} that nothing fills in, and gives all that it met.
func (r *reader) checkPlaceholders(instruction *document.Value, known []string) map[string]bool {
	used, text := map[string]bool{}, instruction.Str()
	for at := 0; ; {
		length := strings.Index(text[at:], "}}")
		if length < 0 {
			return used
		}
		start, end := strings.LastIndex(text[at:at+length], "{{"), at+length+len("}}")
		if start >= 0 {
			start += at
			key := strings.TrimSpace(text[start+len("{{") : end-len("}}")])
			if !used[key] && madeOf(key, toolNameCharacters) && !slices.Contains(known, key) {
				r.findings.Add(ruleWorkflowPlaceholder.At(document.Within(instruction.Place, start, end), "nothing fills in the placeholder {{%s}}", diag.Shorten(key, 80)).
					WithHint(`declare it under "inputs"`).Suggest(key, r.speller.Nearest(key, slices.Values(known))...))
			}
			used[key] = true
		}
		at = end
	}
}

var (
	ruleWorkflowInput = diag.Define(diag.Rule{
		ID: "workflow/input", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary:     "A workflow's input is malformed",
		Explanation: "Its type is string, choice or boolean, and a choice has options. WORKFLOW_DIR, WORKFLOW_STATE_URI and FIRE_TIME are the engine's names.",
		Failing:     example.DigestOfTopic(`{"type": "text"}`),
		Passing:     example.DigestOfTopic(`{"type": "string"}`),
	})
	ruleWorkflowPlaceholder = diag.Define(diag.Rule{
		ID: "workflow/placeholder", Basis: diag.Advice, Validate: diag.Warning, Check: diag.Warning,
		Summary:     "Nothing fills in a placeholder",
		Explanation: "The agent gets the instruction with {{KEY}} still in it.",
		Failing:     example.DigestOfTopic(`{"type": "string"}`).Replacing("{{TOPIC}}", "{{TOPICS}}"),
		Passing:     example.DigestOfTopic(`{"type": "string"}`),
	})
	ruleWorkflowUnusedInput = diag.Define(diag.Rule{
		ID: "workflow/unused-input", Basis: diag.Advice, Validate: diag.Off, Check: diag.Warning,
		Summary:     "The instruction never uses an input",
		Explanation: "Whoever installs the workflow is asked for a value that goes nowhere.",
		Failing:     example.Digest(`"inputs": {"TOPIC": {"type": "string"}}`),
		Passing:     example.DigestOfTopic(`{"type": "string"}`),
	})
)
