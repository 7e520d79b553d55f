package bundle

import (
	"bytes"

	"neuralis/internal/compiler"
	"neuralis/internal/jsast"
)

// WithStuckLoop corrects the stack of a program that was interrupted in its top level. The engine notes a frame's
// position only when it makes a call, so a loop that makes none shows as the last call before it, in any file.
func (p *Program) WithStuckLoop(frames []compiler.Frame) []compiler.Frame {
	if len(frames) == 0 || frames[0].Function != loadFunction {
		return frames
	}
	loop, runsNow := 0, false // the offset of the statement's first loop, and whether the statement is one that runs its blocks
	afterFrame := 0
	for range frames[0].Line {
		afterFrame += bytes.IndexByte(p.text[afterFrame:], '\n') + 1
	}
	for token := range jsast.Tokens(p.text) {
		isLoop := token.StartsLine && (token.Is("for") || token.Is("while") || token.Is("do")) && p.text[token.End()] == ' '
		if token.Depth == topDepth && token.StartsLine && !token.Is("}") && p.text[token.Start-1] != ' ' { // a statement starts
			if loop != 0 && token.Start >= afterFrame {
				break
			}
			loop, runsNow = 0, isLoop || token.Is("if") || token.Is("try") || token.Is("switch") || token.Is("{")
		}
		if runsNow && loop == 0 && isLoop {
			loop = token.Start
		}
	}
	if loop == 0 {
		return frames
	}
	return []compiler.Frame{{Function: loadFunction, File: compiler.SourceName, Line: FrameAt(p.text, loop).Line, Column: 1}}
}
