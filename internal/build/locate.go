package build

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/build/abi"
	"neuralis/internal/build/bundle"
	"neuralis/internal/bundler"
	"neuralis/internal/compiler"
	"neuralis/internal/document"
)

// locate gives the stack of a fault, also where the engine has none or a misleading one.
func (b Builder) locate(ctx context.Context, bundled *bundle.Program, fault *compiler.ProgramError) []compiler.Frame {
	switch {
	case fault.Fault == compiler.TimedOut:
		return bundled.WithStuckLoop(fault.Frames)
	case fault.Fault == compiler.BadSyntax && len(fault.Frames) == 0:
		return b.findBadRegExp(ctx, bundled.Source)
	case fault.Fault == compiler.Threw && len(fault.Frames) == 0:
		program, _, _ := bundled.ForCompiler(ctx) // it has been made once already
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
		marked := bytes.ReplaceAll(stage, []byte("\nthrow "), []byte("\nthrow __thrown = new Error(), "))
		marked = bytes.ReplaceAll(marked, []byte(" throw "), []byte(" throw __thrown = new Error(), "))
		program.Stages[i] = fmt.Appendf(nil, "((...earlier) => { try { return (%s)(...earlier) } catch { throw __thrown } })", marked)
	}
	return b.stackOf(ctx, program)
}

// findBadRegExp places the one syntax error that esbuild lets through and the engine reports without a place.
// It has the engine construct each regular expression of the source on a line of its own, and sees which line throws.
func (b Builder) findBadRegExp(ctx context.Context, source []byte) []compiler.Frame {
	script, err := bundler.ParseScript(string(source))
	if err != nil {
		return nil
	}
	var literals regExpLiterals
	js.Walk(&literals, script.Tree)
	var probe []byte
	for _, literal := range literals {
		end := bytes.LastIndexByte(literal, '/')
		probe = fmt.Appendf(probe, "new RegExp(%s, %q);\n", document.QuoteJSON(string(literal[1:end])), literal[end+1:])
	}
	frames := b.stackOf(ctx, compiler.Program{Source: probe, Interface: []byte(abi.Interface)})
	if len(frames) == 0 || frames[0].Line > len(literals) {
		return nil
	}
	offset, _ := script.Offset(literals[frames[0].Line-1])
	before := source[:offset]
	return []compiler.Frame{{Line: bytes.Count(before, []byte("\n")) + 1, Column: offset - bytes.LastIndexByte(before, '\n')}}
}

type regExpLiterals [][]byte

func (l *regExpLiterals) Enter(node js.INode) js.IVisitor {
	if literal, ok := node.(*js.LiteralExpr); ok && literal.TokenType == js.RegExpToken {
		*l = append(*l, literal.Data)
	}
	return l
}

func (*regExpLiterals) Exit(js.INode) {}
