package compiler

import (
	"strconv"
	"strings"
)

// Fault is a way in which a program can fail to compile.
type Fault int

// The faults. Line and Column of a ProgramError are in the interface file for
// BadInterface and MissingExport, and otherwise in the source.
const (
	BadSyntax     Fault = iota + 1 // the engine cannot parse the source
	Threw                          // the top level threw
	TimedOut                       // loading, or extism-js, reached the time cap
	OutOfMemory                    // the top level reached HeapLimit
	BadInterface                   // the interface file cannot be read
	MissingExport                  // the interface declares a function that the program lacks
	Rejected                       // extism-js failed; Message holds its output
)

// ProgramError says why a program cannot be compiled.
type ProgramError struct {
	Fault   Fault
	Message string // such as "ReferenceError: process is not defined"
	Hint    string // may be empty
	// Line and Column count from 1, and are 0 when the place is unknown.
	// Column counts bytes.
	Line, Column int
	// Frames is the stack within the source, innermost first.
	Frames []Frame
}

func (e *ProgramError) Error() string { return e.Message }

// Frame is one line of a JavaScript stack trace.
type Frame struct {
	Function string // empty for a syntax error
	File     string
	// Line and Column count from 1. Column counts bytes.
	Line, Column int
}

// ParseFrame reads a line of the engine's stack traces, such as
// "    at greet (index.js:3:9)". It gives false for any other line.
func ParseFrame(line string) (Frame, bool) {
	place, ok := strings.CutPrefix(line, "    at ")
	if !ok {
		return Frame{}, false
	}
	var frame Frame
	if open := strings.LastIndex(place, " ("); open >= 0 && strings.HasSuffix(place, ")") {
		frame.Function, place = place[:open], place[open+2:len(place)-1]
	}
	place, frame.Column = cutNumber(place)
	frame.File, frame.Line = cutNumber(place)
	if frame.File == extismFileName {
		frame.File, frame.Line = SourceName, frame.Line-1
	}
	return frame, frame.Line > 0
}

// sourceFrames gives the frames of a stack trace that are in the program's source.
func sourceFrames(stack string) []Frame {
	var frames []Frame
	for line := range strings.SplitSeq(stack, "\n") {
		if frame, ok := ParseFrame(line); ok && frame.File == SourceName {
			frames = append(frames, frame)
		}
	}
	return frames
}

// cutNumber splits "text:12". The number is 0 if there is none.
func cutNumber(text string) (string, int) {
	colon := strings.LastIndexByte(text, ':')
	number, err := strconv.Atoi(text[colon+1:])
	if colon < 0 || err != nil {
		return text, 0
	}
	return text[:colon], number
}
