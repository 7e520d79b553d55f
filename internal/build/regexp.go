package build

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/abi"
	"neuralis/internal/bundler"
	"neuralis/internal/compiler"
	"neuralis/internal/document"
)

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
	_, err = b.Compiler.Compile(ctx, compiler.Program{Source: probe, Interface: []byte(abi.Interface)})
	fault, ok := errors.AsType[*compiler.ProgramError](err)
	if !ok || fault.Fault != compiler.Threw || fault.Line < 1 || fault.Line > len(literals) {
		return nil
	}
	offset, _ := script.Offset(literals[fault.Line-1])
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
