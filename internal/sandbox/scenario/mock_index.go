package scenario

import (
	"cmp"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"sync"

	"neuralis/internal/document"
)

// A mockIndex files each mock under one clue that every request it matches must have.
// So a request is tried on a few mocks, where a large API has thousands.
type mockIndex struct {
	positions map[clue][]int
	count     int
}

// A clue is something that a request has. Every request has the zero one.
type clue struct {
	kind clueKind
	text string
}

type clueKind uint8

const (
	wholeAddress clueKind = iota + 1 // in its normal form
	addressPiece                     // pieceLength bytes of the address as it is sent
	bodyScalar                       // at any depth
)

const pieceLength = 4

// add files the next mock under the rarest of its clues.
func (x *mockIndex) add(clues []clue) {
	var rarest clue
	if len(clues) > 0 {
		rarest = slices.MinFunc(clues, func(a, b clue) int { return cmp.Compare(len(x.positions[a]), len(x.positions[b])) })
	}
	if x.positions == nil {
		x.positions = map[clue][]int{}
	}
	x.positions[rarest] = append(x.positions[rarest], x.count)
	x.count++
}

// candidates returns, in order, the positions of the mocks that may match. The address is a string or a matcher.
func (x *mockIndex) candidates(address *document.Value, normal string, body *document.Value) (positions []int) {
	seen := map[clue]bool{}
	follow := func(c clue) {
		if filed := x.positions[c]; filed != nil && !seen[c] {
			seen[c], positions = true, append(positions, filed...)
		}
	}
	for _, c := range append(piecesOf(address), clue{}, clue{wholeAddress, normal}) {
		follow(c)
	}
	for value := range document.All(body) {
		follow(scalarClue(value))
	}
	slices.Sort(positions)
	return positions
}

// A PatternIndex does the same for the patterns of "$matches" alone.
type PatternIndex struct{ index mockIndex }

// Add files the next pattern.
func (x *PatternIndex) Add(pattern string) {
	x.index.add(piecesOf(document.ObjectOf(matches, pattern)))
}

// Candidates returns, in order, the positions of the patterns that may match an address.
func (x *PatternIndex) Candidates(address string) []int {
	return x.index.candidates(document.NewString(address), "", nil)
}

func (m *Mock) neededClues() []clue {
	if m.address.Is(document.String) {
		return append(scalarsWithin(m.when), clue{wholeAddress, m.normal})
	}
	return append(scalarsWithin(m.when), piecesOf(m.address)...)
}

// scalarsWithin leaves out what stands in a matcher.
func scalarsWithin(when *document.Value) (clues []clue) {
	if IsMatcher(when) {
		return nil
	}
	for _, child := range slices.Concat(when.Members(), when.Items()) {
		if clues = append(clues, scalarsWithin(child)...); child.Is(document.String) || child.Is(document.Number) {
			clues = append(clues, scalarClue(child))
		}
	}
	return clues
}

// scalarClue is the same for every spelling of a number, also as a form's text.
func scalarClue(value *document.Value) clue {
	if number, err := strconv.ParseFloat(value.Text, 64); err == nil {
		return clue{bodyScalar, plainNumber(number)}
	}
	return clue{bodyScalar, value.Text}
}

// piecesOf cuts up a string, or the texts without which a matcher matches none.
func piecesOf(address *document.Value) (pieces []clue) {
	for _, text := range append(literalsOf(address.Get(matches).Str()), address.Get(contains).Str(), address.Str()) {
		for ; len(text) >= pieceLength; text = text[1:] {
			pieces = append(pieces, clue{addressPiece, text[:pieceLength]})
		}
	}
	return pieces
}

// readOtherwise finds the classes and escapes that may mean one thing to Go's parser and another in JavaScript.
var readOtherwise = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[\^?\]|\[:|-\[|\\[^[:punct:]dswDSWbB]`) })

// literalsOf returns texts that every match of a pattern holds. Where it cannot tell, there are none.
func literalsOf(pattern string) (literals []string) {
	if pattern == "" || readOtherwise().MatchString(pattern) {
		return nil
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil
	}
	parts := []*syntax.Regexp{parsed}
	if parsed.Op == syntax.OpConcat {
		parts = parsed.Sub
	}
	for _, part := range parts {
		if part.Op == syntax.OpLiteral && part.Flags&syntax.FoldCase == 0 {
			literals = append(literals, string(part.Rune))
		}
	}
	return literals
}
