package bundle

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A run of others' code gets a stage if it has this many bytes, and this share of the bundle. In a small package, the dispatcher does.
const (
	minStageSize = 6 << 10
	maxStages    = 8
)

var strictStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*"use strict";`) })

// A piece is some of a bundle's top-level statements. It starts with a file.
type piece struct {
	start int // the offset in the bundle
	names
}

// stages returns Source as compiler.Program's stages. It cuts where the author's code
// follows much of others', so that an edit leaves the stages before it as they were.
func (p *Program) stages() [][]byte {
	var cuts []int
	others := 0
	for _, file := range p.sections() {
		if !file.isAuthors {
			others += file.end - file.start
		} else if others >= max(minStageSize, len(p.text)/maxStages) {
			cuts, others = append(cuts, file.start), 0
		}
	}
	return cutIntoStages(p.text, cuts)
}

// cutIntoStages cuts a bundle at those of the offsets where that leaves its meaning as it is. Each offset follows
// an empty line. No code moves to another line or column, so the bundle's source map holds for the stages.
//
// A stage returns the values of its top-level names, and a later one declares those that it uses again.
func cutIntoStages(source []byte, cuts []int) [][]byte {
	source = source[:bytes.LastIndex(source, []byte(scopeEnd))]
	pieces := piecesOf(source, cuts)
	opening := scopeStart
	if strictStart().Match(source[len(scopeStart):]) {
		opening += ` "use strict";`
	}
	var stages [][]byte
	type origin struct{ stage, index int }
	origins := map[string]origin{} // of the names so far
	for i, piece := range pieces {
		stage := []byte(scopeStart)
		if i > 0 {
			stage = bytes.Repeat([]byte("\n"), bytes.Count(source[:piece.start], []byte("\n"))-1)
			stage = append(stage, opening...)
			for _, name := range piece.Used {
				if from, ok := origins[name]; ok {
					stage = fmt.Appendf(stage, " var %s = arguments[%d][%d];", name, from.stage, from.index)
				}
			}
			stage = append(stage, ";\n"...) // a string that follows must not become a directive
		}
		if i == len(pieces)-1 {
			return append(stages, slices.Concat(stage, source[piece.start:], []byte("})")))
		}
		closing := []byte("return [" + strings.Join(piece.Declared, ", ") + "];\n})")
		stages = append(stages, slices.Concat(stage, source[piece.start:pieces[i+1].start], closing))
		for index, name := range piece.Declared {
			origins[name] = origin{i, index}
		}
	}
	return stages
}

// piecesOf returns the pieces between the cuts that are safe.
func piecesOf(source []byte, cuts []int) []piece {
	whole := []piece{{start: len(scopeStart)}}
	if len(cuts) == 0 {
		return whole
	}
	bounds := slices.Concat([]int{len(scopeStart)}, cuts, []int{len(source)})
	var pieces []piece
	for i, start := range bounds[:len(bounds)-1] {
		found := namesIn(source[start:bounds[i+1]], i < len(cuts))
		if found.Unknown {
			return whole
		}
		pieces = append(pieces, piece{start, found})
	}
	safe := pieces[:1:1]
	for i := 1; i < len(pieces); i++ {
		if isSafeCut(pieces[:i], pieces[i:]) {
			safe = append(safe, pieces[i])
		} else {
			last := &safe[len(safe)-1]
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
