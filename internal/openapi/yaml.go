package openapi

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// parseYAML returns the document as JSON values with their places, or nil.
func parseYAML(source *diag.Source, findings *diag.List) *document.Value {
	var file yaml.Node
	if err := yaml.Unmarshal([]byte(source.Text), &file); err != nil || len(file.Content) == 0 {
		line, message := 1, "the file is empty"
		if err != nil {
			message = strings.TrimPrefix(err.Error(), "yaml: ")
			if _, err := fmt.Sscanf(message, "line %d:", &line); err == nil {
				_, message, _ = strings.Cut(message, ": ")
			}
		}
		// The library gives a line and no column.
		start, end := source.Line(min(line, source.Position(len(source.Text)).Line))
		start = end - len(strings.TrimLeft(source.Text[start:end], " "))
		findings.Add(ruleInvalid.At(source.Span(start, end), "this is not valid YAML: %s", message).WithHint("check the indentation and the quotes here and just below"))
		return nil
	}
	// A value takes at least a byte, so only aliases can pass this limit.
	r := yamlReader{source: source, limit: min(maxValues, 100_000+len(source.Text)), lines: source.Position(len(source.Text)).Line}
	root := r.value(file.Content[0], 0)
	if r.excess != nil {
		findings.Add(ruleInvalid.At(r.place(r.excess), "with its aliases expanded, the file has over %d values or %d levels", r.limit, document.MaxDepth).
			WithHint(`use "$ref" for what repeats or holds itself`))
		return nil
	}
	return root
}

type yamlReader struct {
	source       *diag.Source
	lines        int
	count, limit int
	excess       *yaml.Node // where a limit was passed

	line, column, offset int // the last place, from which the next one on that line is counted
}

func (r *yamlReader) value(node *yaml.Node, depth int) *document.Value {
	if r.count++; r.excess == nil && (r.count > r.limit || depth > document.MaxDepth) {
		r.excess = node
	}
	if r.excess != nil {
		return &document.Value{}
	}
	if node.Kind == yaml.AliasNode {
		return r.value(node.Alias, depth)
	}
	value := &document.Value{Place: r.place(node)}
	switch node.Kind {
	case yaml.MappingNode:
		value.Kind, value.Children = document.Object, r.members(node, depth)
	case yaml.SequenceNode:
		value.Kind = document.Array
		for _, item := range node.Content {
			value.Children = append(value.Children, r.value(item, depth+1))
		}
	default:
		value.Kind, value.Text = scalar(node)
	}
	return value
}

// members applies merge keys. A key of the mapping itself wins over a merged one, and the last of a repeated key wins.
func (r *yamlReader) members(mapping *yaml.Node, depth int) (members []*document.Value) {
	positions := map[string]int{}
	set := func(member *document.Value, replaces bool) {
		if i, known := positions[member.Key]; !known {
			positions[member.Key] = len(members)
			members = append(members, member)
		} else if replaces {
			members[i] = member
		}
	}
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key := mapping.Content[i]
		keyPlace := r.place(key)
		member := r.value(mapping.Content[i+1], depth+1)
		if key.Tag != "!!merge" {
			member.Key, member.KeyPlace = key.Value, keyPlace
			set(member, true)
			continue
		}
		for _, merged := range append(member.Items(), member) {
			for _, inherited := range merged.Members() {
				set(inherited, false)
			}
		}
	}
	return members
}

// scalar leaves a date as text, and so a number that JSON cannot write.
func scalar(node *yaml.Node) (document.Kind, string) {
	switch node.Tag {
	case "!!null":
		return document.Null, ""
	case "!!bool":
		return document.Bool, fmt.Sprint(strings.EqualFold(node.Value, "true"))
	case "!!int", "!!float":
		var number float64
		if node.Decode(&number) != nil {
			break
		}
		if json.Valid([]byte(node.Value)) {
			return document.Number, node.Value
		}
		if strings.Trim(node.Value, "0123456789") == "" {
			break // a code with a leading zero, such as a month or a postcode, which the library would read as octal
		}
		if text, err := json.Marshal(number); err == nil {
			return document.Number, string(text)
		}
	}
	return document.String, node.Value
}

// place turns the library's line and column, which counts characters, into bytes.
func (r *yamlReader) place(node *yaml.Node) diag.Place {
	start, end := r.source.Line(max(1, min(node.Line, r.lines)))
	if node.Line != r.line || node.Column < r.column {
		r.line, r.column, r.offset = node.Line, 1, start
	}
	for ; r.column < node.Column && r.offset < end; r.column++ {
		_, size := utf8.DecodeRuneInString(r.source.Text[r.offset:])
		r.offset += size
	}
	return r.source.Span(r.offset, min(end, r.offset+max(1, len(node.Value))))
}
