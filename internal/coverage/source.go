package coverage

import (
	"cmp"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/build/bundle"
	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/jsast"
	"neuralis/internal/vfs"
)

// A source is one of the author's files, transpiled alone: a bundle lacks the code that nothing imports.
type source struct {
	mapped
	text  *diag.Source
	fault string // why it cannot be measured, or ""
	hits  []int  // by region: the instances that reached it

	byLandmark   map[landmark][]int
	hasOddBreaks bool
}

// isMeasured reports whether a path within the package is that of code, other than a test's or a dependency's.
func isMeasured(name string) bool {
	folders := strings.Split(path.Dir(name), "/")
	suffixes := strings.Split(path.Base(name), ".")[1:]
	hasAny := func(list []string, words ...string) bool {
		return slices.ContainsFunc(list, func(word string) bool { return slices.Contains(words, word) })
	}
	// Deeper down, a folder named test may be part of a route.
	top := strings.Split(strings.TrimPrefix(name, "src/"), "/")[:1]
	return jsast.IsScript(name) && !hasAny(suffixes, "test", "spec", "d") && !hasAny(folders, "node_modules", "__tests__", "__mocks__") && !hasAny(top, "test", "tests")
}

// scriptsBelowSrc lists the files that count even if nothing imports them.
func scriptsBelowSrc(files *vfs.Files, dir string) (names []string) {
	for file := range files.Walk(filepath.Join(dir, "src")) {
		if name := bundler.RelativeName(dir, file); !strings.Contains(name, "/.") {
			names = append(names, name)
		}
	}
	return names
}

// readSources reads those of the named files that are measured and new to the collector.
func (c *Collector) readSources(ctx context.Context, names []string) error {
	names = slices.DeleteFunc(names, func(name string) bool {
		_, known := c.sources[name]
		return known || !isMeasured(name)
	})
	transpiled, err := bundle.Transpile(ctx, c.files, c.dir, names)
	for name, file := range transpiled {
		c.sources[name] = nil
		if !file.ImportsTestModule {
			c.sources[name] = newSource(file)
		}
	}
	return err
}

func newSource(file bundle.Transpiled) *source {
	s := &source{text: file.Source, fault: file.Fault, byLandmark: map[landmark][]int{}}
	s.mapped = newMapped(file.Code, 0, file.SourceMap, func(bundler.Origin) bool { return true })
	s.hasOddBreaks = strings.ContainsAny(s.text.Text, "\u2028\u2029")
	s.hits = make([]int, len(s.regions))
	for id, r := range s.regions {
		s.byLandmark[s.landmark(r)] = append(s.byLandmark[s.landmark(r)], id)
	}
	return s
}

// find returns the region that one in a bundle stands for, among those that are not taken, or -1.
func (s *source) find(wanted landmark, taken map[int]int) int {
	isFree := func(id int) bool {
		_, isTaken := taken[id]
		return !isTaken
	}
	if wanted.start.Line == 0 {
		return -1
	} else if i := slices.IndexFunc(s.byLandmark[wanted], isFree); i >= 0 {
		return s.byLandmark[wanted][i]
	}
	// Bundling may drop a region's first token, as the namespace of `util.trim`.
	for id, r := range slices.Backward(s.regions) {
		if r.kind == wanted.kind && compareOrigins(s.firstOrigin(r.first, r.end), wanted.start) <= 0 && compareOrigins(wanted.start, s.lastOrigin(r.first, r.end)) <= 0 {
			if isFree(id) {
				return id
			}
			break
		}
	}
	return -1
}

// lineOf returns an origin's line as editors count them. esbuild also ends one at U+2028.
func (s *source) lineOf(origin bundler.Origin) int {
	if !s.hasOddBreaks {
		return origin.Line
	}
	return s.text.Position(origin.Offset(s.text)).Line
}

// lines returns the lines that have code. As in c8, a line has the count of the innermost region that holds all of it.
func (s *source) lines() (lines []Line) {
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
		// A function that is declared after a return may run though its parent does not.
		line := Line{s.lineOf(bundler.Origin{Line: number}), max(s.hits[id], s.hits[byLine[number].first])}
		if hasCode[number] && (len(lines) == 0 || lines[len(lines)-1].Number != line.Number) {
			lines = append(lines, line)
		}
	}
	return lines
}

func (s *source) commonRegion(a, b int) int {
	for a != b {
		a, b = min(a, b), s.regions[max(a, b)].parent
	}
	return a
}

// holdsAllOf reports whether a region that has a line's tokens has its indentation and its last punctuation too.
func (s *source) holdsAllOf(r region, line int) bool {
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
func (s *source) branches() (branches []Branch) {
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
			branches = append(branches, Branch{Line: line, Block: block, Arm: arm, Hits: s.hits[id]})
		}
	}
	slices.SortStableFunc(branches, func(a, b Branch) int { return cmp.Compare(a.Line, b.Line) })
	return branches
}
