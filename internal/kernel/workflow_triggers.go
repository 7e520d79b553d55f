package kernel

import (
	"slices"
	"strings"
	"time"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel/cron"
)

// engineFields are what the engine records in an installed workflow's trigger.
var engineFields = []string{"nextFireAt", "lastFireAt", "lastFiredAt", "fireCount", "completed"}

func (r *reader) refuseEngineField(member *document.Value) {
	r.under(diag.WorkflowEngineField).fault(member.KeyPlace, "remove it", "%s is kept by the engine in an installed workflow, and a template cannot hold it", nameOf(member))
}

func (r *reader) checkTriggers(list *document.Value) {
	must, should := r.under(diag.WorkflowShape), r.under(diag.WorkflowDoubtful)
	triggers := must.items(list, document.Object)
	should.distinct(each(triggers, "id"), "trigger id")
	for _, trigger := range triggers {
		for _, member := range slices.Concat(trigger.Members(), trigger.Get("schedule").Members()) {
			if slices.Contains(engineFields, member.Key) {
				r.refuseEngineField(member)
			}
		}
		must.fields(trigger, document.String, "id", "bindingId")
		if kind := must.need(trigger, "kind", `"schedule"`); must.text(kind) && should.oneOf(kind, "schedule", "message", "webhook", "manual") && kind.Text == "schedule" {
			r.checkSchedule(must.object(must.need(trigger, "schedule", `{"type": "cron", "cron": "0 9 * * 1"}`)))
		}
	}
}

func (r *reader) checkSchedule(schedule *document.Value) {
	must, should := r.under(diag.WorkflowShape), r.under(diag.WorkflowDoubtful)
	kind := must.need(schedule, "type", `"cron"`)
	if must.text(kind) && should.oneOf(kind, "cron", "once", "interval") && kind.Text == "cron" {
		if expression := must.need(schedule, "cron", `"0 9 * * 1"`); must.is(expression, document.String) {
			if fault := cron.Check(expression.Text); fault != nil {
				r.under(diag.WorkflowCron).fault(document.Within(expression.Place, fault.Start, fault.End), fault.Hint, "the cron expression %s %s", expression.Describe(), fault.Message)
			}
		}
	}
	runs := schedule.Get("maxRuns")
	must.positiveInteger(runs)
	if runs != nil && kind.Str() == "once" {
		should.fault(runs.KeyPlace, "remove it", `"maxRuns" counts only in a cron schedule`)
	}
	if end := schedule.Get("endAt"); !end.Is(document.Number) && must.is(end, document.String) {
		if _, err := time.Parse(time.DateOnly, end.Text[:min(len(end.Text), len(time.DateOnly))]); err != nil {
			should.fault(end.Place, `write it as "2030-01-31T09:00:00Z"`, `"endAt" is %s, which is not an ISO 8601 time`, end.Describe())
		}
	}
	if zone := schedule.Get("timezone"); must.text(zone) && !mayBeTimeZone(zone.Text) {
		should.fault(zone.Place, `write an IANA name, such as "Europe/Paris" or "UTC"`, "the time zone %s is not known", zone.Describe())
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
