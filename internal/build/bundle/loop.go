package bundle

import (
	"slices"
	"strings"

	"neuralis/internal/compiler"
)

// WithStuckLoop corrects the stack of a program that was interrupted in its top level. The engine notes a frame's
// position only when it makes a call, so a loop that makes none shows as the last call before it, in any file.
func (p *Program) WithStuckLoop(frames []compiler.Frame) []compiler.Frame {
	if len(frames) == 0 || frames[0].Function != loadFunction {
		return frames
	}
	// esbuild starts each top-level statement at the margin, and indents all that is within it.
	loop, runsNow := 0, false
	for i, line := range strings.Split(string(p.Source), "\n") {
		if line != "" && !startsWith(line, " ", "}") {
			if loop != 0 && i >= frames[0].Line {
				break
			}
			loop, runsNow = 0, startsWith(line, "for (", "while (", "do ", "if (", "try {", "switch (", "{")
		}
		if runsNow && loop == 0 && startsWith(strings.TrimLeft(line, " "), "for (", "while (", "do ") {
			loop = i + 1
		}
	}
	if loop == 0 {
		return frames
	}
	return []compiler.Frame{{Function: loadFunction, File: compiler.SourceName, Line: loop, Column: 1}}
}

func startsWith(line string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(line, prefix) })
}
