package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// maxJSONFlag is far above what a call may carry, so that the sandbox gets to name its own limit.
const maxJSONFlag = 256 << 20

// jsonFlag gives the JSON that a flag's value stands for: itself, @file or - for standard input.
func (a *app) jsonFlag(flag, value string) (json.RawMessage, error) {
	text, err := a.flagText(value)
	if err != nil {
		return nil, fmt.Errorf("--%s: %w", flag, err)
	}
	text = strings.TrimPrefix(text, diag.BOM)
	if strings.TrimSpace(text) == "" {
		return nil, fmt.Errorf("--%s is empty; give it JSON, such as {}", flag)
	}
	if json.Valid([]byte(text)) {
		return json.RawMessage(text), nil
	}
	var findings diag.List
	if source := document.Decode(value, text, &findings); source != nil {
		document.ParseJSON(source, &findings)
	}
	for _, finding := range findings {
		if finding.Rule == document.RuleJSONTooDeep {
			return json.RawMessage(text), nil // too deep for json.Valid; the caller states its own limit
		}
		if finding.Severity == diag.Error {
			at, _ := finding.Place.Range()
			return nil, fmt.Errorf("--%s is not JSON at %d:%d: %s; %s", flag, at.Line, at.Column, finding.Message, finding.Hint)
		}
	}
	return nil, fmt.Errorf("--%s is not JSON", flag)
}

func (a *app) flagText(value string) (string, error) {
	input := a.stdin
	if path, isFile := strings.CutPrefix(value, "@"); isFile {
		file, err := os.Open(a.dir.Path(path))
		if err != nil {
			return "", err
		}
		defer func() { _ = file.Close() }()
		input = file
	} else if value != "-" {
		return value, nil
	}
	data, err := io.ReadAll(io.LimitReader(input, maxJSONFlag+1))
	if len(data) > maxJSONFlag {
		return "", fmt.Errorf("the input is larger than %s", diag.Size(maxJSONFlag))
	}
	return string(data), err
}
