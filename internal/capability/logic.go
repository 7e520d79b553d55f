package capability

import (
	"slices"
	"strings"

	"neuralis/internal/document"
)

// The kinds of logic entry. A gate is also the name of the field that holds one.
const (
	gateKind      = "available_when"
	toolLogicKind = "tool_logic"
	triggerKind   = "trigger"
)

// entryKeys describe a logic entry itself, and are no part of its tool's logic.
var entryKeys = []string{"kind", "tool", "id", "name", "description", "$comment"}

// A LogicField is one field of one tool's logic. Its Value has the field's name as its Key.
type LogicField struct {
	Tool string
	*document.Value
}

// ToolLogic lists what the manifest says of its tools, field by field, in whichever form it was written.
// A tool's own capture joins the one in its logic.
func (m Manifest) ToolLogic() []LogicField {
	var fields []LogicField
	captures := map[string]*document.Value{}
	for _, entry := range m.Get("logic").Items() {
		tool := entry.Get("tool").Str()
		for _, field := range logicFields(entry) {
			if field.Key == "capture" {
				captures[tool] = field
			}
			fields = append(fields, LogicField{tool, field})
		}
	}
	for _, tool := range m.Tools() {
		own := document.Clone(tool.Get("capture"))
		if len(own.Members()) == 0 {
			continue
		}
		if inLogic := captures[tool.Name()]; inLogic.Is(document.Object) && len(own.MembersExcept(inLogic.Keys()...)) == len(own.Members()) {
			inLogic.Children = append(inLogic.Children, own.Children...)
		} else {
			fields = append(fields, LogicField{tool.Name(), own})
		}
	}
	return fields
}

// logicFields gives copies of an entry's fields, under the names that they have in a stage's tool_logic.
func logicFields(entry *document.Value) []*document.Value {
	if isTrigger(entry) {
		return nil
	}
	var fields []*document.Value
	for _, member := range entry.MembersExcept(entryKeys...) {
		if !document.Present(member) {
			continue
		}
		field := document.Clone(member)
		if field.Key == "expression" {
			field.Key = gateKind
		}
		fields = append(fields, field)
	}
	return fields
}

// Captures lists, by tool, what is taken from its result. Each is a JSONPath whose Key is the variable.
func (m Manifest) Captures() map[string][]*document.Value { return m.membersByTool("capture") }

// membersByTool lists the members of one field of each tool's logic.
func (m Manifest) membersByTool(key string) map[string][]*document.Value {
	members := map[string][]*document.Value{}
	for _, field := range m.ToolLogic() {
		if field.Key == key {
			members[field.Tool] = append(members[field.Tool], field.Members()...)
		}
	}
	return members
}

// BindLiterals gives a tool's arguments as the host passes them on: a bound literal takes the place of the model's value.
func (m Manifest) BindLiterals(tool Tool, arguments *document.Value) *document.Value {
	bound := document.Clone(arguments)
	for _, binding := range m.membersByTool("bind")[tool.Name()] {
		if literal := binding.Get("literal"); literal != nil {
			document.SetMember(bound, binding.Key, literal)
		}
	}
	return bound
}

// Triggers lists the logic entries that are the host's own rules, and pass through unread.
func (m Manifest) Triggers() []*document.Value {
	return slices.DeleteFunc(slices.Clone(m.Get("logic").Items()), func(entry *document.Value) bool { return !isTrigger(entry) })
}

// isTrigger takes "logic_trigger" and "LogicTrigger" too: the host does not publish its spelling.
func isTrigger(entry *document.Value) bool {
	if kind := entry.Get("kind"); kind != nil {
		return strings.Contains(strings.ToLower(kind.Str()), triggerKind)
	}
	return entry.Get(triggerKind) != nil
}
