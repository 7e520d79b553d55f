package scenario

import (
	"slices"

	"neuralis/internal/document"
)

const (
	// fewMocks are faster to try one by one than to look up.
	fewMocks = 8
	// fragmentLength is the most bytes in a fragment.
	fragmentLength = 8
)

// A bucket holds mocks that differ only in their matchers. Past the first few, each is filed under a
// fragment of text that one of its matchers requires. Every list is in the scenario's order.
type bucket struct {
	unfiled    []*Mock
	byFragment map[fragment][]*Mock
	lengths    []int // of the fragments
}

type fragment struct {
	matcher int // an index into the group's matchers
	text    string
}

func (b *bucket) add(mock *Mock, matchers []valuePath, asked *document.Value) {
	var rarest fragment
	for i, path := range matchers {
		for _, text := range requiredTexts(follow(asked, path)) {
			length := min(len(text), fragmentLength)
			for start := 0; start+length <= len(text); start++ {
				if next := (fragment{i, text[start : start+length]}); rarest.text == "" || len(b.byFragment[next]) < len(b.byFragment[rarest]) {
					rarest = next
				}
			}
		}
	}
	if rarest.text == "" || len(b.unfiled) < fewMocks {
		b.unfiled = append(b.unfiled, mock)
		return
	}
	if b.byFragment == nil {
		b.byFragment = map[fragment][]*Mock{}
	}
	b.byFragment[rarest] = append(b.byFragment[rarest], mock)
	if !slices.Contains(b.lengths, len(rarest.text)) {
		b.lengths = append(b.lengths, len(rarest.text))
	}
}

// visit calls try with each list that may hold a match for the given conditions. The bucket may be nil.
func (b *bucket) visit(matchers []valuePath, given *document.Value, try func([]*Mock)) {
	if b == nil {
		return
	}
	try(b.unfiled)
	for _, length := range b.lengths {
		for i, path := range matchers {
			for _, text := range requiredTexts(follow(given, path)) {
				for start := 0; start+length <= len(text); start++ {
					try(b.byFragment[fragment{i, text[start : start+length]}])
				}
			}
		}
	}
}
