package bundle

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
)

// A run of others' code gets a stage if it has this many bytes, and this share of the bundle.
const (
	minStageSize = 12 << 10
	maxStages    = 8
)

const stageEnd = "})"

// An outline is a bundle with the places where it comes apart.
type outline struct {
	source []byte
	pieces []piece // between the cuts that are safe
	sloppy []sloppyFile
}

// A piece is some of a bundle's top-level statements. It starts with a file.
type piece struct {
	start, end int // offsets in the bundle
	names
}

// outline cuts where the author's code follows much of others', so that an edit leaves the stages before it as they were.
func (p *Program) outline(ctx context.Context) outline {
	var cuts []int
	others := 0
	for _, file := range p.sections() {
		if !file.isAuthors {
			others += file.end - file.start
		} else if others >= max(minStageSize, len(p.text)/maxStages) {
			cuts, others = append(cuts, file.start), 0
		}
	}
	return newOutline(ctx, p.text, cuts)
}

// newOutline cuts a bundle at those of the offsets where that leaves its meaning as it is. Each offset follows an empty line.
func newOutline(ctx context.Context, source []byte, cuts []int) outline {
	bounds := slices.Concat([]int{len(scopeStart)}, cuts, []int{bytes.LastIndex(source, []byte(scopeEnd))})
	o := outline{source: source}
	var pieces []piece
	declared := map[string]bool{}
	for i, start := range bounds[:len(bounds)-1] {
		next := piece{start: start, end: bounds[i+1]}
		if len(cuts) > 0 || bytes.Contains(source, []byte("__commonJS(")) {
			next.names = namesIn(ctx, source[start:next.end], i < len(cuts))
		}
		if next.Unparsed && len(cuts) > 0 {
			return newOutline(ctx, source, nil)
		}
		pieces, o.sloppy = append(pieces, next), append(o.sloppy, shifted(next.Sloppy, start)...)
		addTo(declared, next.Declared)
	}
	for i, file := range o.sloppy {
		o.sloppy[i].needs = slices.DeleteFunc(slices.Clone(file.Free), func(name string) bool { return !declared[name] })
	}
	o.pieces = joinAtUnsafeCuts(pieces)
	return o
}

// stages returns the bundle as compiler.Program's stages. No code moves to another line or column, so the bundle's
// source map holds for them.
//
// A stage returns the values of its top-level names, and a later one declares those that it uses again.
// A piece's sloppy files are a stage of their own, before it.
func (o outline) stages() (stages [][]byte) {
	type origin struct{ stage, index int }
	origins := map[string]origin{} // of the names so far
	for i, piece := range o.pieces {
		code, array := takeSloppyFiles(o.source, piece.start, piece.end, o.sloppy)
		opening := []byte(scopeStart + ` "use strict";`)
		if array != nil {
			opening = fmt.Appendf(opening, " var %s = arguments[%d];", sloppyList, len(stages))
			stages = append(stages, slices.Concat([]byte("(function () { return "), array, []byte(stageEnd)))
		}
		for _, name := range piece.Used {
			if from, ok := origins[name]; ok {
				opening = fmt.Appendf(opening, " var %s = arguments[%d][%d];", name, from.stage, from.index)
			}
		}
		if i > 0 { // the opening takes the empty line
			opening = slices.Concat(lineBreaks(o.source[:piece.start])[1:], opening, []byte("\n"))
		}
		if i < len(o.pieces)-1 {
			code = fmt.Appendf(code, "return [%s];\n", strings.Join(piece.Declared, ", "))
		}
		for index, name := range piece.Declared {
			origins[name] = origin{len(stages), index}
		}
		stages = append(stages, slices.Concat(opening, code, []byte(stageEnd)))
	}
	return stages
}

func joinAtUnsafeCuts(pieces []piece) []piece {
	// An eval can reach any variable.
	hasEval := slices.ContainsFunc(pieces, func(p piece) bool { return slices.Contains(p.Used, "eval") })
	safe := []piece{pieces[0]}
	for i := 1; i < len(pieces); i++ {
		if !hasEval && isSafeCut(pieces[:i], pieces[i:]) {
			safe = append(safe, pieces[i])
		} else {
			last := &safe[len(safe)-1]
			last.end = pieces[i].end
			last.Declared, last.Used = slices.Concat(last.Declared, pieces[i].Declared), slices.Concat(last.Used, pieces[i].Used)
		}
	}
	return safe
}

// isSafeCut reports whether copies of the earlier pieces' variables will do for the later pieces.
// They do unless the earlier code needs a later variable, or a variable that is copied can still change.
func isSafeCut(before, after []piece) bool {
	usedBefore, usedAfter, declaredBefore, changing := map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, piece := range before {
		addTo(usedBefore, piece.Used)
		addTo(declaredBefore, piece.Declared)
		addTo(changing, piece.AssignedInFunctions)
	}
	for _, piece := range after {
		if slices.ContainsFunc(piece.Declared, func(name string) bool { return usedBefore[name] }) {
			return false
		}
		addTo(usedAfter, piece.Used)
		addTo(changing, piece.AssignedInFunctions)
		addTo(changing, piece.AssignedAtTop)
	}
	for name := range usedAfter {
		if declaredBefore[name] && changing[name] {
			return false
		}
	}
	return true
}

func addTo(set map[string]bool, names []string) {
	for _, name := range names {
		set[name] = true
	}
}
