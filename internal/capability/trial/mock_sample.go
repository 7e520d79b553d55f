package trial

import (
	"cmp"

	"neuralis/internal/capability"
	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// maxLength is the most items that an array gets for the sake of a capture's index.
const maxLength = 100

// typical returns a value for a schema. Where none fits, it returns a near miss, and validation says what to edit.
func typical(name string, root *document.Value) *document.Value {
	value, _ := schema.New(root).Generator(0).Typical(name, root)
	return value
}

// response makes a successful result that fits the tool's output schema and holds what its captures look for.
func response(manifest capability.Manifest, tool capability.Tool, captures []*document.Value) *document.Value {
	result := document.NewObject()
	root := manifest.OutputSchema(tool)
	if root != nil {
		result = typical("value", root)
	}
	if tool.Kind() == capability.Manual {
		if !capability.DescribesEnvelope(root) {
			data := result
			result = document.NewObject()
			document.SetMember(result, "status", document.NewNumber("200"))
			document.SetMember(result, "data", data)
		} else if status := result.Get("status"); status.Is(document.Number) && status.Text == "1" {
			status.Text = "200"
		}
	}
	for _, capture := range captures {
		if path, err := capability.ParseJSONPath(capture.Str()); err == nil && !path.Open && path.Follow(result) == nil {
			ofType := document.NewObject()
			if name := manifest.Variable(capture.Key).Get("type"); name != nil {
				document.SetMember(ofType, "type", name)
			}
			result = put(result, path.Steps, typical(capture.Key, ofType))
		}
	}
	// The host makes this envelope, so neither a capture nor a schema can add to it.
	if tool.Kind() == capability.Manual {
		for _, member := range result.MembersExcept("status", "data") {
			document.DeleteMember(result, member.Key)
		}
	}
	return result
}

// put gives the container with a value at the end of the steps. What is there already stays.
func put(container *document.Value, steps []capability.PathStep, value *document.Value) *document.Value {
	if len(steps) == 0 {
		return cmp.Or(container, value)
	}
	step := steps[0]
	if !step.IsIndex {
		if container = cmp.Or(container, document.NewObject()); container.Is(document.Object) {
			document.SetMember(container, step.Key, put(container.Get(step.Key), steps[1:], value))
		}
		return container
	}
	length := max(step.Index+1, -step.Index)
	if container = cmp.Or(container, document.NewArray()); container.Is(document.Array) && length > 0 && length <= maxLength {
		for len(container.Children) < length {
			container.Children = append(container.Children, put(nil, steps[1:], document.Clone(value)))
		}
		i := (step.Index + len(container.Children)) % len(container.Children)
		container.Children[i] = put(container.Children[i], steps[1:], value)
	}
	return container
}
