// Package jsonpath reads the JSONPath of a capture.
package jsonpath

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// A Step goes into an object's member or an array's item.
type Step struct {
	Key     string
	Index   int // negative counts from the end
	IsIndex bool
}

// A Path leads from the root to one value, unless it is Open.
type Path struct {
	Steps []Step
	// Open is set when a wildcard, a slice, a filter or a descent follows the steps. Only the host follows those.
	Open bool
}

// Parse reads a path such as $.data.items[0]['display name'].
func Parse(text string) (Path, error) {
	rest, rooted := strings.CutPrefix(text, "$")
	if !rooted {
		return Path{}, errors.New("it does not start with $")
	}
	var path Path
	for rest != "" {
		var step *Step
		var err error
		switch rest[0] {
		case '.':
			step, rest, err = dotted(rest[1:])
		case '[':
			step, rest, err = bracketed(rest)
		default:
			err = fmt.Errorf("a . or a [ must come before %s", diag.Quote(rest))
		}
		if err != nil {
			return Path{}, err
		}
		if path.Open = path.Open || step == nil; !path.Open {
			path.Steps = append(path.Steps, *step)
		}
	}
	return path, nil
}

// dotted reads what follows a dot. Like bracketed, it gives no step for a selector of many values.
func dotted(text string) (*Step, string, error) {
	text, descends := strings.CutPrefix(text, ".")
	end := strings.IndexAny(text, ".[] \t\r\n")
	if end < 0 {
		end = len(text)
	}
	if end == 0 && (!descends || !strings.HasPrefix(text, "[")) {
		return nil, "", errors.New("a name must follow each dot")
	}
	if descends || text[:end] == "*" {
		return nil, text[end:], nil
	}
	return &Step{Key: text[:end]}, text[end:], nil
}

func bracketed(text string) (*Step, string, error) {
	end := closingBracket(text)
	if end < 0 {
		return nil, "", errors.New("a [ is never closed")
	}
	inside, rest := strings.TrimSpace(text[1:end]), text[end+1:]
	if inside == "" {
		return nil, "", errors.New("the brackets are empty")
	}
	if index, err := strconv.Atoi(inside); err == nil {
		return &Step{Index: index, IsIndex: true}, rest, nil
	}
	if quote := inside[:1]; (quote == `'` || quote == `"`) && strings.Count(inside, quote) == 2 && strings.HasSuffix(inside, quote) {
		return &Step{Key: inside[1 : len(inside)-1]}, rest, nil
	}
	return nil, rest, nil
}

func closingBracket(text string) int {
	depth, quote := 0, byte(0)
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '\'' || c == '"':
			quote = c
		case c == '[':
			depth++
		case c == ']':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// Follow gives the value that the steps lead to, or nil.
func (p Path) Follow(value *document.Value) *document.Value {
	for _, step := range p.Steps {
		if !step.IsIndex {
			value = value.Get(step.Key)
			continue
		}
		items, index := value.Items(), step.Index
		if index < 0 {
			index += len(items)
		}
		if index < 0 || index >= len(items) {
			return nil
		}
		value = items[index]
	}
	return value
}
