package secret

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"
)

const (
	// maxLearned bounds a server that sees a new token in each call. The value that was seen longest ago goes first.
	maxLearned = 200
	// A secret shorter than this, in bytes, is masked only as a whole word.
	shortSecret = 12
	// maxSecretLength is in bytes, and has room for a private key.
	maxSecretLength = 16 << 10
)

// A Masker hides credentials in text. It remembers each one that it finds, and then hides that value wherever it appears.
// The zero value is ready, and is safe for concurrent use.
type Masker struct {
	mutex      sync.Mutex
	registered []*known
	learned    []*known // oldest first
	count      int
}

type known struct {
	value, base64 string
	unescaped     []string // what unescape may make of the value once it has been escaped
	number        int
}

func (m *Masker) newKnown(value string) *known {
	m.count++
	value = strings.Clone(value) // so that the text around it can be freed
	forms := slices.Compact([]string{strings.ReplaceAll(value, "+", " "), unescape(value).text})
	return &known{value, base64.RawStdEncoding.EncodeToString([]byte(value)), forms, m.count}
}

// A Match is a secret in a text. Start and End count bytes. Equal secrets have the same Number, however they are encoded.
type Match struct{ Start, End, Number int }

// Register adds a value that is known to be a secret. It is never forgotten.
func (m *Masker) Register(value string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if value != "" && !slices.ContainsFunc(m.registered, func(k *known) bool { return k.value == value }) {
		m.registered = append(m.registered, m.newKnown(value))
	}
}

// Learn remembers the credentials in a text of any kind. A value must look like a key, since "password": "required" is none.
func (m *Masker) Learn(text string) { m.learn(scan(text, false)) }

// LearnSent is Learn for a URL or a body that was sent, where a name such as "password" is proof enough.
func (m *Masker) LearnSent(text string) { m.learn(scan(text, true)) }

// LearnField remembers the credentials in the value of a header, or of anything else that has a name.
func (m *Masker) LearnField(name, value string) {
	m.learn(append(credentialsIn(nameOf(name, true), value, 0, true), scan(value, false)...))
}

// LearnFile is Learn for a file's content. All of it is a secret if its path says so, as in api-key.txt or keys/shop.
func (m *Masker) LearnFile(name, content string) {
	folder, name := path.Base(path.Dir(name)), path.Base(name)
	kind := cmp.Or(nameOf(strings.TrimSuffix(name, path.Ext(name)), true), nameOf(strings.TrimSuffix(folder, "s"), true))
	m.learn(append(credentialsIn(kind, content, 0, false), scan(content, false)...))
}

// LearnCounterpart takes two texts that were compared. Where the first has a secret, the second may have another.
func (m *Masker) LearnCounterpart(text, other string) {
	found := m.Find(text)
	if len(found) == 0 {
		return
	}
	rest, hasPrefix := strings.CutPrefix(other, text[:found[0].Start])
	if value, hasSuffix := strings.CutSuffix(rest, text[found[0].End:]); hasPrefix && hasSuffix {
		m.learn(credentialsIn(likely, value, 0, false))
	}
}

func (m *Masker) learn(found []credential) (matches []Match) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, c := range found {
		matches = append(matches, Match{c.start, c.end, m.remember(c.value[:min(len(c.value), maxSecretLength)])})
	}
	return matches
}

// remember returns the value's number.
func (m *Masker) remember(value string) int {
	isValue := func(k *known) bool { return k.value == value }
	if i := slices.IndexFunc(m.registered, isValue); i >= 0 {
		return m.registered[i].number
	}
	var entry *known
	if i := slices.IndexFunc(m.learned, isValue); i >= 0 {
		entry = m.learned[i]
		m.learned = slices.Delete(m.learned, i, i+1)
	} else {
		entry = m.newKnown(value)
	}
	m.learned = append(m.learned[max(0, len(m.learned)+1-maxLearned):], entry)
	return entry.number
}

// Find learns from a text, and returns the secrets in it, in order and without overlaps.
func (m *Masker) Find(text string) []Match {
	return m.withKnown(text, m.learn(scan(text, false)))
}

// FindKnown is Find for the secrets that were seen before. It guesses at no others.
func (m *Masker) FindKnown(text string) []Match { return m.withKnown(text, nil) }

func (m *Masker) withKnown(text string, matches []Match) []Match {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if all := slices.Concat(m.registered, m.learned); len(all) > 0 {
		plain := unescape(text)
		for _, k := range all {
			matches = append(matches, k.findIn(text, plain)...)
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	var merged []Match
	for _, match := range matches {
		if last := len(merged) - 1; last >= 0 && match.Start < merged[last].End {
			merged[last].End = max(merged[last].End, match.End)
		} else {
			merged = append(merged, match)
		}
	}
	return merged
}

// Mask writes [secret 1] for a secret, and [secret 2] for another, so that a report still shows which are the same.
func (m *Masker) Mask(text string) string {
	return m.Replace(text, func(match Match) string { return fmt.Sprintf("[secret %d]", match.Number) })
}

// Replace is Mask with other text in the place of each secret.
func (m *Masker) Replace(text string, with func(Match) string) string {
	var masked strings.Builder
	end := 0
	for _, match := range m.Find(text) {
		masked.WriteString(text[end:match.Start])
		masked.WriteString(with(match))
		end = match.End
	}
	return masked.String() + text[end:]
}

// findIn looks for the value as it is, escaped, and in base64.
func (k *known) findIn(text string, plain unescaped) (matches []Match) {
	add := func(start, end int) {
		withinWord := continuesWord(text[:start]) || end < len(text) && isAlphanumeric(rune(text[end]))
		if !withinWord || end-start >= shortSecret {
			matches = append(matches, Match{start, end, k.number})
		}
	}
	eachIndex(text, k.value, add)
	eachIndex(text, k.base64, add)
	if plain.origins != nil {
		for _, form := range k.unescaped {
			eachIndex(plain.text, form, func(start, end int) { add(int(plain.origins[start]), int(plain.origins[end])) })
		}
	}
	return matches
}

func eachIndex(text, part string, found func(start, end int)) {
	for end := 0; part != ""; {
		i := strings.Index(text[end:], part)
		if i < 0 {
			return
		}
		end += i + len(part)
		found(end-len(part), end)
	}
}

func isAlphanumeric(r rune) bool {
	return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}
