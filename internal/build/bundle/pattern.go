package bundle

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// These limits and the refusals below are those of guest/layer/engine/pattern-refusals.ts, which gives the reasons.
const (
	maxGroupDepth   = 300
	maxCountedDepth = 12
	maxCaptures     = 254
)

// A patternGroup is a group of a regular expression. Its bounds are offsets in the pattern.
type patternGroup struct {
	start, end int
	name       string
	parent     *patternGroup // nil for the whole pattern
	bars       []int         // where its alternatives are divided
	repeat     string        // the quantifier after it, if that allows more than one turn
}

type patternSyntax struct{ opener, repeat, reference, property *regexp.Regexp }

var syntaxOfPatterns = sync.OnceValue(func() patternSyntax {
	return patternSyntax{
		opener:    regexp.MustCompile(`^\(\?(?:<[=!]|<([^<>()]*)>|([ims-]*):|[=!])`),
		repeat:    regexp.MustCompile(`^(?:[*+]|\{\d+,\}|\{(?:\d+,)?0*(?:[2-9]|[1-9]\d+)\})`),
		reference: regexp.MustCompile(`^\\(?:k<[^<>()[\]|\\]*>|[1-9]\d*)`),
		property:  regexp.MustCompile(`^\\[pP]\{(?:\w+=(?:Unknown|Zzzz)|Basic_Emoji|Emoji_Keycap_Sequence|RGI_\w+)\}`),
	}
})

// A patternScan is the structure of a pattern. It is lenient: the engine judges the syntax.
type patternScan struct {
	text             string
	groups, captures []*patternGroup
	references       []int
	refusal          string // of the first token that is refused by itself
}

// patternRefusal returns what a regular expression has that cannot run on a host, or "".
func patternRefusal(pattern, flags string) string {
	scan := scanPattern(pattern, flags)
	if len(scan.captures) > maxCaptures {
		return fmt.Sprintf("more than %d capturing groups", maxCaptures)
	}
	for _, find := range []func() string{scan.nestingRefusal, scan.nameRefusal, scan.referenceRefusal} {
		if refusal := find(); refusal != "" {
			return refusal
		}
	}
	return scan.refusal
}

func scanPattern(text, flags string) *patternScan {
	scan := &patternScan{text: text}
	current, classDepth := &patternGroup{end: len(text)}, 0
	for at := 0; at < len(text) && scan.refusal == ""; at++ {
		switch c := text[at]; {
		case c == '\\':
			scan.escape(at, classDepth > 0, strings.ContainsAny(flags, "uv"))
			at++
		case c == '[' && (classDepth == 0 || strings.Contains(flags, "v")):
			classDepth++
		case classDepth > 0:
			if c == ']' {
				classDepth--
			}
		case c == '(':
			current = scan.open(at, current)
		case c == '|':
			current.bars = append(current.bars, at)
		case c == ')' && current.parent != nil:
			if current.end = at; at+1 < len(text) && strings.IndexByte("*+{", text[at+1]) >= 0 {
				current.repeat = syntaxOfPatterns().repeat.FindString(text[at+1:])
			}
			current = current.parent
		}
	}
	return scan
}

func (s *patternScan) escape(at int, inClass, isUnicode bool) {
	switch rest := s.text[at+1:]; {
	case isUnicode && (strings.HasPrefix(rest, "p{") || strings.HasPrefix(rest, "P{")):
		if property := syntaxOfPatterns().property.FindString(s.text[at:]); property != "" {
			s.refusal = "the property " + property
		}
	case !inClass && rest != "" && strings.IndexByte("k123456789", rest[0]) >= 0:
		s.references = append(s.references, at)
	}
}

func (s *patternScan) open(at int, parent *patternGroup) *patternGroup {
	group := &patternGroup{start: at, end: len(s.text), parent: parent}
	s.groups = append(s.groups, group)
	switch rest := s.text[at+1:]; {
	case !strings.HasPrefix(rest, "?"):
		s.captures = append(s.captures, group)
	case !strings.HasPrefix(rest, "?:"):
		if opener := syntaxOfPatterns().opener.FindStringSubmatch(s.text[at:]); opener != nil && opener[1] != "" {
			group.name, s.captures = opener[1], append(s.captures, group)
		} else if opener != nil && opener[2] != "" {
			s.refusal = "the modifiers " + opener[0] + "…)"
		}
	}
	return group
}

func (s *patternScan) nestingRefusal() string {
	for _, inner := range s.groups {
		depth, counted := 0, 0
		for group := inner; group.parent != nil; group = group.parent {
			if depth++; depth > maxGroupDepth {
				return fmt.Sprintf("groups nested more than %d deep", maxGroupDepth)
			}
			if group.repeat != "" && group.repeat != "*" {
				counted++
			}
			if counted > maxCountedDepth {
				return fmt.Sprintf("repeated groups nested more than %d deep", maxCountedDepth)
			}
		}
	}
	return ""
}

func (s *patternScan) nameRefusal() string {
	seen := map[string]bool{}
	for _, capture := range s.captures {
		if capture.name != "" && seen[capture.name] {
			return "two groups named " + capture.name
		}
		seen[capture.name] = true
	}
	return ""
}

func (s *patternScan) referenceRefusal() string {
	for _, at := range s.references {
		reference := syntaxOfPatterns().reference.FindString(s.text[at:])
		for i, capture := range s.captures {
			isTarget := reference == `\`+strconv.Itoa(i+1) || capture.name != "" && reference == `\k<`+capture.name+">"
			if isTarget && capture.maySeeEarlierTurn(at) {
				return "a reference, " + reference + ", to a group that the last turn of a loop may not have set"
			}
		}
	}
	return ""
}

// maySeeEarlierTurn reports whether a reference at the offset can be reached in a turn that has not set the capture.
func (capture *patternGroup) maySeeEarlierTurn(reference int) bool {
	var loop *patternGroup
	for group := capture; group != nil; group = group.parent {
		if group.repeat != "" {
			loop = group
		}
	}
	if loop == nil {
		return false
	}
	if reference > loop.start && reference < capture.end {
		return true
	}
	for group := capture; group != loop; group = group.parent {
		choice := group.parent
		if len(choice.bars) > 0 && (reference < choice.start || reference > choice.end) {
			return true
		}
		for _, bar := range choice.bars {
			if (bar < reference) != (bar < group.start) {
				return true
			}
		}
	}
	return false
}
