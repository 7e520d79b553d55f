package capability

import (
	"errors"
	"fmt"
	"strings"

	standard "github.com/theory/jsonpath"
	"github.com/theory/jsonpath/spec"

	"neuralis/internal/document"
)

// maxLength keeps the parser's recursion shallow.
const maxLength = 2000

// looseName finds the names that RFC 9535 wants in brackets, and people write after a dot: .case-id, .@type, .0.
// The first branch steps over brackets, where a dot may be part of a text or a number.
var looseName = lazyPattern(`\[(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[^\]'"])*\]|\.\.?[\pL\pM\pN_$@:-]+`)

// A PathStep goes into an object's member or an array's item.
type PathStep struct {
	Key     string
	Index   int // negative counts from the end
	IsIndex bool
}

// A JSONPath leads from the root to one value, unless it is Open.
type JSONPath struct {
	Steps []PathStep
	// Open is set when a wildcard, a slice, a filter or a descent follows the steps. Only the host follows those.
	Open bool
}

// ParseJSONPath reads a path such as $.data.items[0]['display name'].
func ParseJSONPath(text string) (JSONPath, error) {
	if !strings.HasPrefix(text, "$") {
		return JSONPath{}, errors.New("it does not start with $")
	}
	if len(text) > maxLength {
		return JSONPath{}, fmt.Errorf("it is longer than %d bytes", maxLength)
	}
	parsed, err := standard.Parse(text)
	if err != nil {
		var stillWrong error
		if parsed, stillWrong = standard.Parse(looseName().ReplaceAllStringFunc(text, inBrackets)); stillWrong != nil {
			return JSONPath{}, errors.New(strings.TrimPrefix(err.Error(), "jsonpath: "))
		}
	}
	var path JSONPath
	for _, segment := range parsed.Query().Segments() {
		if spec.Query(true, segment).Singular() == nil {
			path.Open = true
			break
		}
		switch selector := segment.Selectors()[0].(type) {
		case spec.Name:
			path.Steps = append(path.Steps, PathStep{Key: string(selector)})
		case spec.Index:
			path.Steps = append(path.Steps, PathStep{Index: int(selector), IsIndex: true})
		}
	}
	return path, nil
}

func inBrackets(match string) string {
	if name, descends := strings.CutPrefix(match, ".."); descends {
		return "..['" + name + "']"
	}
	if name, dotted := strings.CutPrefix(match, "."); dotted {
		return "['" + name + "']"
	}
	return match
}

// Follow gives the value that the steps lead to, or nil.
func (p JSONPath) Follow(value *document.Value) *document.Value {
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
