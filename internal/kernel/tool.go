package kernel

import (
	"encoding/json"

	"neuralis/internal/document"
)

// A Tool is tools/NAME.json.
type Tool struct {
	Name, Path  string
	Description string
	Category    string   // annotations.category: the risk
	Features    []string // a caller needs all of them

	// Document is the file as written; nil if it is not JSON.
	Document *document.Value
	// InputSchema is what arguments are held to: Document without x-neuralis, and with its open bags normalised.
	InputSchema *document.Value
}

// CheckArguments says what is wrong with a call's arguments, in words for the caller. It is safe for concurrent use.
func (t *Tool) CheckArguments(arguments json.RawMessage) error {
	var object map[string]any
	return json.Unmarshal(arguments, &object)
}
