// Package scaffold writes what an author starts from: new packages, new parts of one, and what editors read.
package scaffold

import (
	"encoding/json"
	"strings"

	"neuralis/internal/safewrite"
	"neuralis/templates"
)

// filled is a template under a new path, with each mark replaced by the text after it. The caller quotes that
// text for the file's language. It all happens in one pass, so a mark within a user's text stays as it is.
func filled(path, template string, marksAndTexts ...string) safewrite.File {
	return textFile(path, strings.NewReplacer(marksAndTexts...).Replace(templates.Read(templates.FS, template)))
}

func textFile(path, text string) safewrite.File {
	return safewrite.File{Path: path, Data: []byte(text)}
}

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
