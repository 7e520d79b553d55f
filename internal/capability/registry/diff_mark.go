package registry

import (
	"slices"

	"neuralis/internal/capability"
	"neuralis/internal/document"
)

const (
	gateRemoved  = "gate removed"
	addressAdded = "address added"
	gateField    = "available_when"
)

func (c *comparison) mark(change Change) string {
	path := append(slices.Clone(change.Path), "", "", "")
	section, name, field := path[0], path[1], path[2]
	switch {
	case c.setsWhatLogicReads(change):
		return "gate's input changed"
	case section == "logic":
		return c.markLogic(change, name, field)
	case section == "constraints":
		return markConstraint(change, name, path[3])
	case change.Kind == removed:
		return ""
	case section == "addresses", section == "egress_domains":
		return addressAdded
	case section == "tools":
		return c.markTool(change, name, path[2:])
	case section == "integration_requirements" && field != "label", section == "config_schema" && c.asksForIntegration(change):
		return "integration " + change.Kind
	case section == "runtime":
		return "runtime " + change.Kind
	default:
		return ""
	}
}

// setsWhatLogicReads reports whether a change gives a new source to a variable that the old logic read.
// That can open a gate whose expression stays the same.
func (c *comparison) setsWhatLogicReads(change Change) bool {
	variable := ""
	switch path := change.Path; {
	case change.Kind == removed:
	case len(path) == 4 && path[0] == "logic" && path[2] == "capture":
		variable = path[3]
	case len(path) == 2 && path[0] == "action_capture":
		variable = change.New.Get("variable").Str()
	case len(path) >= 3 && path[0] == "variables" && path[2] == "default":
		variable = path[1]
	}
	return c.oldReads[variable]
}

func (c *comparison) markLogic(change Change, tool, field string) string {
	guard := map[string]string{gateField: "gate", "bind": "bind"}[field]
	if guard == "" || change.Kind == added || c.index.Member(c.updated, "tools", tool) == nil {
		return ""
	}
	return guard + " " + change.Kind
}

func (c *comparison) markTool(change Change, tool string, within []string) string {
	if within[0] == "config" {
		within = within[1:]
	}
	switch within[0] {
	case "":
		if c.index.Member(c.updated, "logic", tool, gateField) == nil {
			return "tool " + change.Kind + ", without a gate"
		}
		return "tool " + change.Kind
	case "kind", "tool_ref":
		return "tool replaced"
	case "code":
		return "code changed"
	case "url", "method":
		return "request changed"
	case "auth", "integration_id", "integration_requirement":
		return "integration " + change.Kind
	default:
		return ""
	}
}

func markConstraint(change Change, name, field string) string {
	loosened := false
	switch name {
	case "singleton":
		loosened = change.Old.IsTrue()
	case "stage_types":
		allowed, allows := change.Old.Strings(), change.New.Strings()
		loosened = len(allowed) > 0 && (len(allows) == 0 || slices.ContainsFunc(allows, func(kind string) bool { return !slices.Contains(allowed, kind) }))
	case "requires", "expressions":
		loosened = change.Kind == removed && field == ""
	}
	if loosened {
		return "constraint loosened"
	}
	return ""
}

// asksForIntegration reports whether a change adds a field in which an integration is picked, or alters its filters.
func (c *comparison) asksForIntegration(change Change) bool {
	path := change.Path
	if slices.Contains([]string{"format", "integration_source", "integration_capability"}, path[len(path)-1]) && change.New.Is(document.String) {
		path = path[:len(path)-1]
	}
	return len(capability.IntegrationFields(c.index.Member(c.updated, path...))) > 0
}
