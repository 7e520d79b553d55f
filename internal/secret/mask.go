package secret

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"path"
	"regexp"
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
	value   string
	number  int
	pattern *regexp.Regexp // compiled on first use
}

// A Match is a secret in a text. Start and End count bytes. Equal secrets have the same Number, however they are encoded.
type Match struct{ Start, End, Number int }

// Register adds a value that is known to be a secret. It is never forgotten.
func (m *Masker) Register(value string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if value != "" && !slices.ContainsFunc(m.registered, func(k *known) bool { return k.value == value }) {
		m.count++
		m.registered = append(m.registered, &known{value: value, number: m.count})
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

// LearnFile is Learn for a file's content. All of it is a secret if the file's name says so, as in api-key.txt.
func (m *Masker) LearnFile(name, content string) {
	name = path.Base(name)
	kind := nameOf(strings.TrimSuffix(name, path.Ext(name)), true)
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
		m.count++
		entry = &known{value: strings.Clone(value), number: m.count} // a copy, so that the text around it can be freed
	}
	m.learned = append(m.learned[max(0, len(m.learned)+1-maxLearned):], entry)
	return entry.number
}

// Find learns from a text, and returns the secrets in it, in order and without overlaps.
func (m *Masker) Find(text string) []Match {
	matches := m.learn(scan(text, false))
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, k := range slices.Concat(m.registered, m.learned) {
		matches = append(matches, k.findIn(text)...)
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

func (k *known) findIn(text string) (matches []Match) {
	if len(text) < len(k.value) {
		return nil
	}
	if k.pattern == nil {
		k.pattern = regexp.MustCompile(anyEncoding(k.value))
	}
	for _, at := range k.pattern.FindAllStringIndex(text, -1) {
		withinWord := continuesWord(text[:at[0]]) || at[1] < len(text) && isAlphanumeric(rune(text[at[1]]))
		if !withinWord || len(k.value) >= shortSecret {
			matches = append(matches, Match{at[0], at[1], k.number})
		}
	}
	encoded := base64.RawStdEncoding.EncodeToString([]byte(k.value))
	for end := 0; len(encoded) >= shortSecret; {
		i := strings.Index(text[end:], encoded)
		if i < 0 {
			break
		}
		end += i + len(encoded)
		matches = append(matches, Match{end - len(encoded), end, k.number})
	}
	return matches
}

// anyEncoding returns a pattern for a value as it is, or escaped for a URL or for JSON. Encoders differ in what they escape.
func anyEncoding(value string) string {
	var pattern strings.Builder
	for _, r := range value {
		if isAlphanumeric(r) {
			pattern.WriteRune(r)
			continue
		}
		percent := ""
		for _, b := range []byte(string(r)) {
			percent += fmt.Sprintf("%%(?:25)?%02x", b)
		}
		short := map[rune]string{' ': `|\+`, '+': `| |%20`, '\n': `|\\+n`, '\r': `|\\+r`, '\t': `|\\+t`}[r]
		fmt.Fprintf(&pattern, `(?:(?i:%s|\\+u%04x)|\\*%s%s)`, percent, r, regexp.QuoteMeta(string(r)), short)
	}
	return pattern.String()
}

func isAlphanumeric(r rune) bool {
	return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}
