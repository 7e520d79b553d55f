package coverage

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"neuralis/internal/build/bundle"
	"neuralis/internal/bundler"
	"neuralis/internal/diag"
)

// An analysis is what coverage needs of one of the author's files, transpiled alone: a bundle lacks the code that nothing imports.
// Its fields are exported for the cache.
type analysis struct {
	Key      string // of the text and the settings that it was made from
	IsHelper bool   // of the tests, and so not measured
	Fault    string // why it cannot be measured, or ""
	Regions  []span
	Lines    []codeLine
	Branches []branchArm
}

// A span is a region with its first and last place in the source.
type span struct {
	Kind        kind
	Parent      int
	First, Last bundler.Origin
}

// A codeLine is reached if either of two regions is: the one that holds all of it, or that of its first token.
// A function that is declared after a return may run though its parent does not.
type codeLine struct{ Number, Whole, First int }

type branchArm struct {
	Branch
	Region int
}

type analyser struct {
	mapped
	text         *diag.Source
	hasOddBreaks bool
}

func analyse(file bundle.Transpiled, key string) analysis {
	if file.ImportsTestModule || file.Fault != "" {
		return analysis{Key: key, IsHelper: file.ImportsTestModule, Fault: file.Fault}
	}
	s := &analyser{text: file.Source, hasOddBreaks: strings.ContainsAny(file.Source.Text, "\u2028\u2029")}
	s.mapped = newMapped(file.Code, 0, file.SourceMap, func(bundler.Origin) bool { return true })
	result := analysis{Key: key, Lines: s.lines(), Branches: s.branches()}
	for _, r := range s.regions {
		result.Regions = append(result.Regions, span{r.kind, r.parent, s.firstOrigin(r.first, r.end), s.lastOrigin(r.first, r.end)})
	}
	return result
}

// lineOf returns an origin's line as editors count them. esbuild also ends one at U+2028.
func (s *analyser) lineOf(origin bundler.Origin) int {
	if !s.hasOddBreaks {
		return origin.Line
	}
	return s.text.Position(origin.Offset(s.text)).Line
}

// lines returns the lines that have code. As in c8, a line has the count of the innermost region that holds all of it.
func (s *analyser) lines() (lines []codeLine) {
	type lineRegions struct{ first, common, column int }
	byLine, hasCode := map[int]lineRegions{}, map[int]bool{}
	for i, origin := range s.origins {
		found, ok := byLine[origin.Line]
		// What leads back into a line is esbuild's own, such as the call that sets a function's name.
		// So is what leads back to the start of the file.
		if origin.Line == 0 || ok && origin.Column <= found.column || origin == (bundler.Origin{Line: 1}) && len(byLine) > 0 {
			continue
		} else if !ok {
			found = lineRegions{first: s.owners[i], common: s.owners[i]}
		}
		byLine[origin.Line] = lineRegions{found.first, s.commonRegion(found.common, s.owners[i]), origin.Column}
		hasCode[origin.Line] = hasCode[origin.Line] || !isOpener(s.tokens[i]) && !isCloser(s.tokens[i])
	}
	for _, number := range slices.Sorted(maps.Keys(byLine)) {
		id := byLine[number].common
		for id > 0 && !s.holdsAllOf(s.regions[id], number) {
			id = s.regions[id].parent
		}
		line := codeLine{s.lineOf(bundler.Origin{Line: number}), id, byLine[number].first}
		if hasCode[number] && (len(lines) == 0 || lines[len(lines)-1].Number != line.Number) {
			lines = append(lines, line)
		}
	}
	return lines
}

func (s *analyser) commonRegion(a, b int) int {
	for a != b {
		a, b = min(a, b), s.regions[max(a, b)].parent
	}
	return a
}

// holdsAllOf reports whether a region that has a line's tokens has its indentation and its last punctuation too.
func (s *analyser) holdsAllOf(r region, line int) bool {
	if r.kind == continuation || r.kind == defaultValue {
		return r.kind == continuation
	}
	// These start where the code before them ends.
	startsEarlier := r.kind == elseArm || r.kind == operand
	if start := s.firstOrigin(r.head, r.end); start.Line == line && start.Column > 0 && !startsEarlier {
		return false
	}
	if !r.isExpression || s.lastOrigin(r.first, r.end).Line != line {
		return true
	}
	start, end := s.text.Line(s.lineOf(bundler.Origin{Line: line}))
	text := strings.TrimSpace(s.text.Text[start:end])
	return strings.Trim(text, ";,&|?:{") == text
}

// branches returns the arms of the branches that the author wrote, in order.
func (s *analyser) branches() (branches []branchArm) {
	arms := map[int][]int{}
	for id, r := range s.regions {
		if r.fork >= 0 {
			arms[r.fork] = append(arms[r.fork], id)
		}
	}
	for block, fork := range slices.Sorted(maps.Keys(arms)) {
		last := s.regions[arms[fork][len(arms[fork])-1]]
		// What esbuild adds for an enum or a `for await` lies at one point.
		at := s.lastOrigin(0, fork+1)
		if last.kind != optionalLink && compareOrigins(s.lastOrigin(fork, last.end), at) <= 0 {
			continue
		}
		for arm, id := range arms[fork] {
			r := s.regions[id]
			line := s.lineOf(cmp.Or(s.firstOrigin(r.first, r.end), at))
			branches = append(branches, branchArm{Branch{Line: line, Block: block, Arm: arm}, id})
		}
	}
	slices.SortStableFunc(branches, func(a, b branchArm) int { return cmp.Compare(a.Line, b.Line) })
	return branches
}
