package scaffold

import (
	"encoding/json"

	"neuralis/templates"
)

// SchemaNames names the kinds of file that have a JSON Schema.
var SchemaNames = []string{"manifest", "tool", "workflow", "testing"}

// Schemas gives each JSON Schema, in draft-07, by name.
func Schemas() map[string]json.RawMessage {
	schemas := map[string]json.RawMessage{}
	for _, name := range SchemaNames {
		schemas[name] = json.RawMessage(templates.Read(templates.FS, "schemas/"+name+".json"))
	}
	return schemas
}
