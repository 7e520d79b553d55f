package build

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/build/abi"
	"neuralis/internal/build/bundle"
	"neuralis/internal/compiler"
	"neuralis/internal/document"
	"neuralis/internal/jsast"
)

// locate gives the stack of a fault, also where the engine has none or a misleading one.
func (b Builder) locate(ctx context.Context, bundled *bundle.Program, fault *compiler.ProgramError) []compiler.Frame {
	switch {
	case fault.Fault == compiler.TimedOut:
		return bundled.WithStuckLoop(fault.Frames)
	case fault.Fault == compiler.BadSyntax && len(fault.Frames) == 0:
		return b.findBadRegExp(ctx, bundled.Source)
	case fault.Fault == compiler.Threw && len(fault.Frames) == 0:
		program, _ := bundled.ForCompiler(ctx) // it has been made once already
		return b.findThrow(ctx, program)
	}
	return fault.Frames
}

// stackOf loads a program that is meant to throw.
func (b Builder) stackOf(ctx context.Context, probe compiler.Program) []compiler.Frame {
	_, err := b.Compiler.Compile(ctx, probe)
	if fault, ok := errors.AsType[*compiler.ProgramError](err); ok && fault.Fault == compiler.Threw {
		return fault.Frames
	}
	return nil
}

// findThrow places a throw of something that has no stack, such as a string.
// It loads the program again, with each throw first making an Error on its own line.
func (b Builder) findThrow(ctx context.Context, program compiler.Program) []compiler.Frame {
	program.Setup = append(program.Setup, "var __thrown;"...)
	for i, stage := range program.Stages {
		var marked []byte
		copied := 0
		for token := range jsast.Tokens(stage) {
			// A key or a method of that name has no space after it.
			if token.Is("throw") && stage[token.End()] == ' ' {
				marked, copied = fmt.Appendf(marked, "%s __thrown = new Error(),", stage[copied:token.End()]), token.End()
			}
		}
		marked = append(marked, stage[copied:]...)
		program.Stages[i] = fmt.Appendf(nil, "((...earlier) => { try { return (%s)(...earlier) } catch { throw __thrown } })", marked)
	}
	return b.stackOf(ctx, program)
}

// findBadRegExp places the one syntax error that esbuild lets through and the engine reports without a place.
// It has the engine construct each regular expression of the source on a line of its own, and sees which line throws.
func (b Builder) findBadRegExp(ctx context.Context, source []byte) []compiler.Frame {
	var offsets []int
	var probe []byte
	for token := range jsast.Tokens(source) {
		if token.Kind == js.RegExpToken {
			end := bytes.LastIndexByte(token.Text, '/')
			probe = fmt.Appendf(probe, "new RegExp(%s, %q);\n", document.QuoteJSON(string(token.Text[1:end])), token.Text[end+1:])
			offsets = append(offsets, token.Start)
		}
	}
	frames := b.stackOf(ctx, compiler.Program{Source: probe, Interface: []byte(abi.Interface)})
	if len(frames) == 0 || frames[0].Line > len(offsets) {
		return nil
	}
	return []compiler.Frame{bundle.FrameAt(source, offsets[frames[0].Line-1])}
}
