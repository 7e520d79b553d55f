package kernel

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

const maxInstruction = 10_000 // characters

var workflowKeys = []string{
	"id", "title", "description", "icon", "color", "group", "defaultInstructionTemplate", "inputs", "defaultTriggers", "defaultStateMode",
	"defaultExecutionPolicy", "defaultSessionSetup", "channelKinds", "requiredCredentials", "delivery", "requires", "revision",
}

func (r *reader) readWorkflow(file entry) *Workflow {
	workflow := &Workflow{ID: strings.TrimSuffix(path.Base(file.path), ".json"), Path: file.path, Document: r.readJSON(file)}
	root, must := workflow.Document, r.under(ruleWorkflowShape)
	if !must.Expect(root, document.Object, "a workflow template") {
		return workflow
	}
	r.checkWorkflowKeys(workflow)
	must.Text(must.Need(root, "title", `"Daily digest"`))
	must.Is(r.under(ruleWorkflowDoubtful).Need(root, "description", "what it does, and when to use it"), document.String)
	must.Fields(root, document.String, "id", "color", "group", "defaultStateMode")
	must.Items(root.Get("channelKinds"), document.String)
	must.Items(root.Get("requiredCredentials"), document.String)
	must.Is(must.Object(root.Get("delivery")).Get("mode"), document.String)
	must.PositiveInteger(root.Get("revision"))
	r.useIcon(must, root.Get("icon"))
	r.readRequires(root, "workflow")
	r.checkStrayGates(root, gateHint, "requires")

	instruction := must.Need(root, "defaultInstructionTemplate", `"Sum up the day's notes."`)
	if length := utf8.RuneCountInString(instruction.Str()); must.Text(instruction) && length > maxInstruction {
		must.Fault(instruction.Opening(), "move the detail to a skill", "the instruction has %d characters, and the limit is %d", length, maxInstruction)
		instruction = nil
	}
	r.checkInputs(root.Get("inputs"), instruction)
	r.checkTriggers(root.Get("defaultTriggers"))
	r.checkExecutionPolicy(root.Get("defaultExecutionPolicy"))
	r.checkSessionSetup(root.Get("defaultSessionSetup"))
	r.refuseNulls(root)
	return workflow
}

func (r *reader) checkWorkflowKeys(workflow *Workflow) {
	should := r.under(ruleWorkflowDoubtful)
	for _, member := range workflow.Document.Members() {
		installed := slices.IndexFunc(workflowKeys, func(key string) bool { return strings.EqualFold(key, "default"+member.Key) })
		switch {
		case member.Key == "id" && member.Is(document.String) && member.Text != workflow.ID:
			should.Fault(member.Place, "remove it, or rename the file", "the id is the file's name, %s, and not %s", diag.Quote(workflow.ID), member.Describe())
		case member.Key == "$schema" || slices.Contains(workflowKeys, member.Key):
		case member.Key == "category":
			r.under(ruleWorkflowShape).Fault(member.KeyPlace, `write "group"`, `"category" is reserved for markdown contributions`)
		case member.Key == "templateRef" || member.Key == "status" || slices.Contains(engineFields, member.Key):
			r.refuseEngineField(member)
		case installed >= 0:
			should.Fault(member.KeyPlace, "a template calls it "+diag.Quote(workflowKeys[installed]), "unknown key %s", document.Label(member))
		default:
			should.UnknownKey(member, workflowKeys)
		}
	}
}

func (r *reader) checkExecutionPolicy(policy *document.Value) {
	must := r.under(ruleWorkflowShape)
	policy = must.Object(policy)
	must.Fields(policy, document.String, "modelId", "reasoningEffort")
	must.Is(policy.Get("fastMode"), document.Bool)
	for _, key := range []string{"maxConcurrent", "maxRuntimeMs", "contextWindowOverride"} {
		must.PositiveInteger(policy.Get(key))
	}
}

func (r *reader) checkSessionSetup(setup *document.Value) {
	must := r.under(ruleWorkflowShape)
	setup = must.Object(setup)
	goal, loop := must.Object(setup.Get("goal")), must.Object(setup.Get("loop"))
	must.Text(r.under(ruleWorkflowDoubtful).Need(goal, "objective", `"Sum up the notes."`))
	must.Items(goal.Get("doneConditions"), document.String)
	must.OneOf(loop.Get("until"), "goal", "manual")
	must.PositiveInteger(loop.Get("maxSteps"))
	if schedule := loop.Get("schedule"); schedule != nil {
		r.under(ruleWorkflowEngineField).Fault(schedule.KeyPlace, `remove it, and put the schedule in "defaultTriggers"`, `a loop's "schedule" is filled in by the runner, and never authored`)
	}
}

// refuseNulls reports each null, in the place of any other word on it.
func (r *reader) refuseNulls(root *document.Value) {
	var nulls diag.List
	places := map[diag.Place]bool{}
	for value := range document.All(root) {
		if value.Is(document.Null) {
			places[value.Place] = true
			nulls.Add(ruleWorkflowNull.At(value.Place, "%s is null, which a template cannot hold", document.Label(value)).WithHint("give it a value, or leave it out to inherit the agent's"))
		}
	}
	r.findings = append(slices.DeleteFunc(r.findings, func(f diag.Finding) bool { return places[f.Place] }), nulls...)
}

var (
	ruleWorkflowShape = diag.Define(diag.Rule{
		ID: "workflow/shape", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary:     "A workflow template is malformed",
		Explanation: "It needs a title and a defaultInstructionTemplate of at most 10,000 characters, and each of its fields has one type.",
		Failing:     example.Digest(`"revision": "2"`),
		Passing:     example.Digest(`"revision": 2`),
	})
	ruleWorkflowDoubtful = diag.Define(diag.Rule{
		ID: "workflow/doubtful", Basis: diag.Inference, Validate: diag.Warning, Check: diag.Warning,
		Summary:     "A field of a workflow is not as the host is known to read it",
		Explanation: "The host's schema for templates is not public, so it may ignore the field or refuse the package.",
		Failing:     example.Digest(`"stateMode": "fresh"`),
		Passing:     example.Digest(`"defaultStateMode": "fresh"`),
	})
	ruleWorkflowNull = diag.Define(diag.Rule{
		ID: "workflow/null", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary:     "A workflow template holds a null",
		Explanation: "A field that is left out is inherited from the agent at each run.",
		Failing:     example.Digest(`"defaultExecutionPolicy": {"modelId": null}`),
		Passing:     example.Digest(`"defaultExecutionPolicy": {}`),
	})
)
