package kernel

import (
	"slices"
	"strings"
	"time"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

// engineFields are what the engine records in an installed workflow's trigger.
var engineFields = []string{"nextFireAt", "lastFireAt", "lastFiredAt", "fireCount", "completed"}

func (r *reader) refuseEngineField(member *document.Value) {
	r.under(ruleWorkflowEngineField).Fault(member.KeyPlace, "remove it", "%s is kept by the engine in an installed workflow, and a template cannot hold it", document.Label(member))
}

func (r *reader) checkTriggers(list *document.Value) {
	must, should := r.under(ruleWorkflowShape), r.under(ruleWorkflowDoubtful)
	triggers := must.Items(list, document.Object)
	should.Distinct(document.Each(triggers, "id"), "trigger id")
	for _, trigger := range triggers {
		for _, member := range slices.Concat(trigger.Members(), trigger.Get("schedule").Members()) {
			if slices.Contains(engineFields, member.Key) {
				r.refuseEngineField(member)
			}
		}
		must.Fields(trigger, document.String, "id", "bindingId")
		if kind := must.Need(trigger, "kind", `"schedule"`); must.Text(kind) && should.OneOf(kind, "schedule", "message", "webhook", "manual") && kind.Text == "schedule" {
			r.checkSchedule(must.Object(must.Need(trigger, "schedule", `{"type": "cron", "cron": "0 9 * * 1"}`)))
		}
	}
}

func (r *reader) checkSchedule(schedule *document.Value) {
	must, should := r.under(ruleWorkflowShape), r.under(ruleWorkflowDoubtful)
	kind := must.Need(schedule, "type", `"cron"`)
	if must.Text(kind) && should.OneOf(kind, "cron", "once", "interval") && kind.Text == "cron" {
		if expression := must.Need(schedule, "cron", `"0 9 * * 1"`); must.Is(expression, document.String) {
			if fault := checkCron(expression.Text); fault != nil {
				r.under(ruleWorkflowCron).Fault(document.Within(expression.Place, fault.Start, fault.End), fault.Hint, "the cron expression %s %s", expression.Describe(), fault.Message)
			}
		}
	}
	runs := schedule.Get("maxRuns")
	must.PositiveInteger(runs)
	if runs != nil && kind.Str() == "once" {
		should.Fault(runs.KeyPlace, "remove it", `"maxRuns" counts only in a cron schedule`)
	}
	if end := schedule.Get("endAt"); !end.Is(document.Number) && must.Is(end, document.String) {
		if _, err := time.Parse(time.DateOnly, end.Text[:min(len(end.Text), len(time.DateOnly))]); err != nil {
			should.Fault(end.Place, `write it as "2030-01-31T09:00:00Z"`, `"endAt" is %s, which is not an ISO 8601 time`, end.Describe())
		}
	}
	if zone := schedule.Get("timezone"); must.Text(zone) && !mayBeTimeZone(zone.Text) {
		should.Fault(zone.Place, `write an IANA name, such as "Europe/Paris" or "UTC"`, "the time zone %s is not known", zone.Describe())
	}
}

// mayBeTimeZone gives the benefit of the doubt where the system has no database of zones.
func mayBeTimeZone(name string) bool {
	known := func(name string) bool {
		_, err := time.LoadLocation(name)
		return err == nil
	}
	return known(name) || known(strings.ToUpper(name)) || startsWith(name, "+-") || !known("Europe/Paris")
}

var (
	ruleWorkflowEngineField = diag.Define(diag.Rule{
		ID: "workflow/engine-field", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary:     "A workflow template holds a field of the engine's",
		Explanation: "Fields such as nextFireAt and fireCount record the runs of an installed workflow. They come along when a template is copied from one.",
		Failing:     example.DigestAt("0 9 * * 1", `, "fireCount": 3`),
		Passing:     example.DigestAt("0 9 * * 1", ""),
	})
	ruleWorkflowCron = diag.Define(diag.Rule{
		ID: "workflow/cron", Basis: diag.Inference, Validate: diag.Error, Check: diag.Error,
		Summary:     "A cron expression is malformed",
		Explanation: "It has the wrong number of fields, or a value that no scheduler reads. Names, L, W, # and a field for seconds are accepted.",
		Failing:     example.DigestAt("0 25 * * 1", ""),
		Passing:     example.DigestAt("0 23 * * 1", ""),
	})
)
