package diag

// digest is a valid workflow template, with more members.
func digest(members string) Example {
	if members != "" {
		members = ",\n" + indent(members, "  ")
	}
	return file("workflows/digest.json", `{
  "title": "Digest", "description": "Reports on the week. Use on Fridays.",
  "defaultInstructionTemplate": "Report on the week."`+members+"\n}")
}

func digestAt(cron, more string) Example {
	return digest(`"defaultTriggers": [{"kind": "schedule", "schedule": {"type": "cron", "cron": "` + cron + `"}` + more + `}]`)
}

func digestOfTopic(input string) Example {
	return digest(`"inputs": {"TOPIC": `+input+`}`).replacing(`the week."`, `the week of {{TOPIC}}."`)
}

// Rules of workflows/*.json.
var (
	WorkflowShape = define(Rule{
		ID: "workflow/shape", Validate: Error, Check: Error,
		Summary:     "A workflow template is malformed",
		Explanation: "It needs a title and a defaultInstructionTemplate of at most 10,000 characters, and each of its fields has one type.",
		Failing:     digest(`"revision": "2"`),
		Passing:     digest(`"revision": 2`),
	})
	WorkflowDoubtful = define(Rule{
		ID: "workflow/doubtful", Validate: Warning, Check: Warning,
		Summary:     "A field of a workflow is not as the host is known to read it",
		Explanation: "The host's schema for templates is not public, so it may ignore the field or refuse the package.",
		Failing:     digest(`"stateMode": "fresh"`),
		Passing:     digest(`"defaultStateMode": "fresh"`),
	})
	WorkflowNull = define(Rule{
		ID: "workflow/null", Validate: Error, Check: Error,
		Summary:     "A workflow template holds a null",
		Explanation: "A field that is left out is inherited from the agent at each run.",
		Failing:     digest(`"defaultExecutionPolicy": {"modelId": null}`),
		Passing:     digest(`"defaultExecutionPolicy": {}`),
	})
	WorkflowEngineField = define(Rule{
		ID: "workflow/engine-field", Validate: Error, Check: Error,
		Summary:     "A workflow template holds a field of the engine's",
		Explanation: "Fields such as nextFireAt and fireCount record the runs of an installed workflow. They come along when a template is copied from one.",
		Failing:     digestAt("0 9 * * 1", `, "fireCount": 3`),
		Passing:     digestAt("0 9 * * 1", ""),
	})
	WorkflowCron = define(Rule{
		ID: "workflow/cron", Validate: Error, Check: Error,
		Summary:     "A cron expression is malformed",
		Explanation: "It has the wrong number of fields, or a value that no scheduler reads. Names, L, W, # and a field for seconds are accepted.",
		Failing:     digestAt("0 25 * * 1", ""),
		Passing:     digestAt("0 23 * * 1", ""),
	})
	WorkflowInput = define(Rule{
		ID: "workflow/input", Validate: Error, Check: Error,
		Summary:     "A workflow's input is malformed",
		Explanation: "Its type is string, choice or boolean, and a choice has options. WORKFLOW_DIR, WORKFLOW_STATE_URI and FIRE_TIME are the engine's names.",
		Failing:     digestOfTopic(`{"type": "text"}`),
		Passing:     digestOfTopic(`{"type": "string"}`),
	})
	WorkflowPlaceholder = define(Rule{
		ID: "workflow/placeholder", Validate: Warning, Check: Warning,
		Summary:     "Nothing fills in a placeholder",
		Explanation: "The agent gets the instruction with {{KEY}} still in it.",
		Failing:     digestOfTopic(`{"type": "string"}`).replacing("{{TOPIC}}", "{{TOPICS}}"),
		Passing:     digestOfTopic(`{"type": "string"}`),
	})
	WorkflowUnusedInput = define(Rule{
		ID: "workflow/unused-input", Validate: Off, Check: Warning,
		Summary:     "The instruction never uses an input",
		Explanation: "Whoever installs the workflow is asked for a value that goes nowhere.",
		Failing:     digest(`"inputs": {"TOPIC": {"type": "string"}}`),
		Passing:     digestOfTopic(`{"type": "string"}`),
	})
)
