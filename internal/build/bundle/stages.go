package bundle

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/cache"
)

// A run of others' code gets a stage if it has this many bytes, and this share of the bundle.
const (
	minStageSize = 12 << 10
	maxStages    = 8
)

const stageEnd = "})"

// An outline is a bundle with the places where it comes apart.
type outline struct {
	layout
	pieces []piece // between the cuts that are safe
	sloppy []sloppyFile
}

// A piece is some sections in a row.
type piece struct {
	start, end int // offsets in the bundle
	names
}

// cuts lists the sections where the author's code follows much of others', so that an edit leaves the stages before it as they were.
func (l layout) cuts() (cuts []int) {
	others := 0
	for i, file := range l.sections {
		if !file.isAuthors() {
			others += file.end - file.start
		} else if others >= max(minStageSize, len(l.text)/maxStages) {
			cuts, others = append(cuts, i), 0
		}
	}
	return cuts
}

// outline cuts a bundle before those of the sections where that leaves its meaning as it is.
func (l layout) outline(ctx context.Context, cuts []int) outline {
	o := outline{layout: l}
	if len(cuts) == 0 && !slices.ContainsFunc(l.sections, l.isSloppy) { // no names are needed
		o.pieces = []piece{{start: l.sections[0].start, end: l.sections[len(l.sections)-1].end}}
		return o
	}
	var ofSections []names
	declared := map[string]bool{}
	bounds := slices.Concat([]int{0}, cuts, []int{len(l.sections)})
	for i, first := range bounds[:len(bounds)-1] {
		files := l.sections[first:bounds[i+1]]
		next := piece{start: files[0].start, end: files[len(files)-1].end}
		found := l.namesOf(ctx, files, i < len(cuts))
		for _, inFile := range found {
			next.add(inFile)
		}
		addTo(declared, next.Declared)
		o.pieces, ofSections = append(o.pieces, next), append(ofSections, found...)
	}
	for i, file := range l.sections {
		if l.isSloppy(file) {
			needs := slices.DeleteFunc(slices.Clone(ofSections[i].Used), func(name string) bool { return !declared[name] })
			globals := slices.DeleteFunc(ofSections[i].Used, func(name string) bool { return declared[name] })
			o.sloppy = append(o.sloppy, sloppyFile{file, needs, globals})
		}
	}
	o.pieces = joinAtUnsafeCuts(o.pieces)
	return o
}

// namesOf scans each of some sections in a row. It caches the answer for those that later builds will have too.
func (l layout) namesOf(ctx context.Context, files []section, mayRecur bool) []names {
	scan := func() (found []names) {
		for _, file := range files {
			found = append(found, namesIn(l.text[file.start:file.end]))
		}
		return found
	}
	if !mayRecur {
		return scan()
	}
	return cache.Scan(ctx, "names", l.text[files[0].start:files[len(files)-1].end], scan)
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
		code, array := takeSloppyFiles(o.text, piece.start, piece.end, o.sloppy)
		opening := []byte(scopeStart + ` "use strict";`)
		if array != nil {
			opening = fmt.Appendf(opening, " var %s = arguments[%d];", sloppyList, len(stages))
			stages = append(stages, slices.Concat([]byte("(function () { return "), array, []byte(stageEnd)))
		}
		for _, name := range slices.Compact(slices.Sorted(slices.Values(piece.Used))) {
			if from, ok := origins[name]; ok {
				opening = fmt.Appendf(opening, " var %s = arguments[%d][%d];", name, from.stage, from.index)
			}
		}
		if i > 0 { // the opening takes the empty line
			opening = slices.Concat(lineBreaks(o.text[:piece.start])[1:], opening, []byte("\n"))
		}
		closing := stageEnd
		if i < len(o.pieces)-1 {
			closing = "return [" + strings.Join(piece.Declared, ", ") + "];\n" + stageEnd
		}
		for index, name := range piece.Declared {
			origins[name] = origin{len(stages), index}
		}
		stages = append(stages, slices.Concat(opening, code, []byte(closing)))
	}
	return stages
}

func joinAtUnsafeCuts(pieces []piece) []piece {
	// An eval can reach any variable.
	isOpaque := slices.ContainsFunc(pieces, func(p piece) bool { return p.Guessed || slices.Contains(p.Used, "eval") })
	safe := []piece{pieces[0]}
	for i := 1; i < len(pieces); i++ {
		if !isOpaque && isSafeCut(pieces[:i], pieces[i:]) {
			safe = append(safe, pieces[i])
		} else {
			last := &safe[len(safe)-1]
			last.end = pieces[i].end
			last.add(pieces[i].names)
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
