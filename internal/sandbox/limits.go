package sandbox

import (
	"encoding/json"
	"fmt"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

const (
	// MaxPayload is the most that arguments, a body or a result may weigh, in bytes: the
	// size of the arena through which the real host copies them.
	MaxPayload = 8 << 20
	// maxBridgedBody is the most that ctx.callRoute gives. The host's own figure is not public.
	maxBridgedBody = 5 << 20
	// maxDepth is as deep as arguments can be checked against a schema, and a result against a test.
	maxDepth = document.MaxDepth
)

func checkSize(name string, payload []byte) error {
	if len(payload) > MaxPayload {
		return fmt.Errorf("%s is too large: %s (%d bytes), and the limit is %s", name, diag.Size(int64(len(payload))), len(payload), diag.Size(MaxPayload))
	}
	return nil
}

func checkDepth(name string, payload []byte) error {
	if depth := nesting(payload); depth > maxDepth {
		return fmt.Errorf("%s is nested too deeply: %d levels, and the limit is %d", name, depth, maxDepth)
	}
	return nil
}

func checkJSON(name string, payload []byte) error {
	if err := checkDepth(name, payload); err != nil {
		return err
	}
	if !json.Valid(payload) {
		return fmt.Errorf("%s is not JSON", name)
	}
	return checkNumbers(name, payload)
}

func nesting(payload []byte) (deepest int) {
	depth, inString := 0, false
	for i := 0; i < len(payload); i++ {
		switch b := payload[i]; {
		case b == '\\':
			i++
		case b == '"':
			inString = !inString
		case inString:
		case b == '[' || b == '{':
			depth++
			deepest = max(deepest, depth)
		case b == ']' || b == '}':
			depth--
		}
	}
	return deepest
}
