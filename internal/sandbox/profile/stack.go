// Package profile says where a guest is, or where it spent its time, in the terms of the author's source.
package profile

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"neuralis/internal/bundler"
	"neuralis/internal/compiler"
	"neuralis/internal/sandbox/plugin"
)

// A Kind says whose time a frame's is.
type Kind string

// The kinds, as a report words them.
const (
	Author     Kind = "your code"
	Dependency Kind = "dependency"
	Global     Kind = "added global"
	BuiltIn    Kind = "built-in"
	Wait       Kind = "waiting"
	Runtime    Kind = "runtime"
)

// A Frame is a function in the source. Only an Author and a Dependency have a file, with a path from the package's folder.
type Frame struct {
	plugin.Frame
	Kind Kind
}

// Place is the file and the line.
func (f Frame) Place() string { return fmt.Sprintf("%s:%d", f.File, f.Line) }

// A Stack has its innermost frame first.
type Stack []Frame

// Author returns the innermost frame that is the author's.
func (s Stack) Author() (Frame, bool) {
	if i := slices.IndexFunc(s, func(frame Frame) bool { return frame.Kind == Author }); i >= 0 {
		return s[i], true
	}
	return Frame{}, false
}

// Trace formats the stack as an error's is, with a line break before each frame.
func (s Stack) Trace() string {
	const most = 12 // and the author's innermost, however far out
	var text strings.Builder
	author, _ := s.Author()
	for i, frame := range s {
		switch {
		case i >= most && i != slices.Index(s, author), frame.Kind == Wait, frame.Kind == Runtime:
		case frame.File == "":
			fmt.Fprintf(&text, "\n    at %s (%s)", frame.Function, frame.Kind)
		default:
			fmt.Fprintf(&text, "\n    at %s (%s:%d)", frame.Function, frame.Place(), frame.Column)
		}
	}
	return text.String()
}

// A Mapper turns the stacks of one module into stacks of its source.
type Mapper struct {
	mapStack func(string) string
	hasMap   bool
	known    map[plugin.Frame]Frame
}

// NewMapper takes the function that maps the module's stack traces, and leaves out the frames of the runtime.
func NewMapper(mapStack func(string) string) *Mapper {
	return &Mapper{mapStack, mapStack(traceLine(math.MaxInt32, 1)) == "", map[plugin.Frame]Frame{}}
}

func traceLine(line, column int) string {
	return fmt.Sprintf("    at f (%s:%d:%d)", compiler.SourceName, line, column)
}

func (m *Mapper) origin(line, column int) (compiler.Frame, bool) {
	unmapped := traceLine(line, column)
	mapped := m.mapStack(unmapped)
	origin, ok := compiler.ParseFrame(mapped)
	return origin, ok && (mapped != unmapped || !m.hasMap) // the bundler's helpers have no origin
}

func (m *Mapper) frame(raw plugin.Frame) Frame {
	frame, ok := m.known[raw]
	if ok {
		return frame
	}
	frame = Frame{plugin.Frame{Function: raw.Function}, Global}
	if raw.File == "" {
		frame.Kind = BuiltIn
	} else if at, ok := m.origin(raw.Line, raw.Column); ok && raw.File == compiler.SourceName {
		frame.Kind, frame.File, frame.Line, frame.Column = Author, at.File, at.Line, at.Column
		if bundler.IsDependency(at.File) {
			frame.Kind = Dependency
		}
		frame.StartLine, frame.StartColumn = 1, 1 // for a file's top level
		if start, ok := m.origin(raw.StartLine, raw.StartColumn); ok && start.File == at.File {
			frame.StartLine, frame.StartColumn = start.Line, start.Column
		}
	}
	m.known[raw] = frame
	return frame
}

// Map maps a stack. Of the frames without a source it keeps only each that the source called, which stands for the rest.
func (m *Mapper) Map(frames []plugin.Frame) (stack Stack) {
	for i, raw := range frames {
		if frame := m.frame(raw); frame.File != "" || i+1 < len(frames) && m.frame(frames[i+1]).File != "" {
			stack = append(stack, frame)
		}
	}
	return stack
}

// Timer returns the stack that waits for a timer, from the text of the stack that set it. That text lacks
// the functions that await, so it is joined to the suspended stack that has one of its functions.
func (m *Mapper) Timer(trace string, suspended [][]plugin.Frame) (stack Stack) {
	lines := strings.Split(trace, "\n")
	for i, line := range lines {
		raw, ok := compiler.ParseFrame(line)
		isExecutor := i+1 < len(lines) && lines[i+1] == "    at Promise (native)"
		frame := m.frame(plugin.Frame{Function: raw.Function, File: raw.File, Line: raw.Line, Column: raw.Column})
		if !ok || frame.File == "" || isExecutor && raw.Function == "<anonymous>" {
			continue
		}
		var joined Stack
		for _, frames := range suspended {
			waiting := m.Map(frames)
			at := slices.IndexFunc(waiting, func(other Frame) bool {
				return other.Function == frame.Function && other.File == frame.File && other.StartLine <= frame.Line && frame.Line <= other.Line
			})
			if at >= 0 && joined == nil {
				joined = waiting[at:]
			} else if at >= 0 { // either may have set it
				joined = append(joined[:1], sharedCallers(joined[1:], waiting[at+1:])...)
			}
		}
		if joined != nil {
			joined[0].Line, joined[0].Column = frame.Line, frame.Column
			return append(stack, joined...)
		}
		frame.StartLine, frame.StartColumn = frame.Line, frame.Column
		stack = append(stack, frame)
	}
	return stack
}

// sharedCallers returns the frames that both stacks end in.
func sharedCallers(a, b Stack) Stack {
	for len(a) > len(b) || !slices.Equal(a, b[len(b)-len(a):]) {
		a = a[1:]
	}
	return a
}

// Awaiting returns the author's frames that all the stacks of suspended functions end in. Work that a library
// does in a callback has no frame of the author's, and is done for one of those stacks.
func (m *Mapper) Awaiting(suspended [][]plugin.Frame) (shared Stack) {
	isFirst := true
	for _, frames := range suspended {
		stack := slices.DeleteFunc(m.Map(frames), func(frame Frame) bool { return frame.Kind != Author })
		if len(stack) == 0 {
			continue
		}
		if isFirst {
			shared, isFirst = stack, false
		}
		shared = sharedCallers(shared, stack)
	}
	return shared
}
