package kernel

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// An IconList is the host's whole library: its names, and its aliases.
type IconList []string

// ParseIconList reads names that are separated by white space or commas, with # for comments. It also reads JSON:
// an array of names or of objects with a "name", or an object whose keys are the names.
func ParseIconList(text string) (IconList, error) {
	text = strings.TrimSpace(strings.TrimPrefix(text, diag.BOM))
	var names []string
	if strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{") {
		var findings diag.List
		root := document.ParseJSON(diag.NewSource("", text), &findings)
		if root == nil {
			return nil, errors.New(findings[len(findings)-1].Message)
		}
		names = append(root.Keys(), root.Strings()...)
		for _, item := range root.Items() {
			if name := item.Get("name"); name != nil {
				names = append(names, name.Str())
			}
		}
	} else {
		for line := range strings.Lines(text) {
			line, _, _ = strings.Cut(line, "#")
			names = append(names, strings.Fields(strings.ReplaceAll(line, ",", " "))...)
		}
	}
	var list IconList
	for _, name := range names {
		if letters(name) == "" || strings.Trim(letters(name), "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
			return nil, fmt.Errorf("%s is not an icon's name", diag.Quote(name))
		}
		list = append(list, pascalCase(name))
	}
	if list == nil {
		return nil, errors.New("it lists no icon")
	}
	return list, nil
}

// candidates gives the names to suggest, the surest first.
func (l IconList) candidates() []string {
	if l != nil {
		return l
	}
	return slices.Concat(confirmed, slices.Sorted(maps.Keys(lucide())))
}

// Names gives the names that pass, and those of lucide's that are unconfirmed.
func (l IconList) Names() (sure, unconfirmed []string) {
	if l != nil {
		return l, nil
	}
	return confirmed, l.candidates()[len(confirmed):]
}
