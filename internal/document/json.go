package document

import (
	"encoding/json"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
)

const (
	// MaxDepth is how many arrays and objects may lie within one another.
	MaxDepth = 256
	// After this many slips in one file, more of them tell its author nothing.
	maxSlips = 200
	// Up to this many members, looking through them for a repeated key beats a map.
	smallObject = 16
)

// ParseJSON parses strict JSON. It reports, and reads past, the slips whose meaning is
// plain (a BOM, a comment, a trailing comma, a repeated key), so that they hide no other
// finding. At any other fault it gives nil.
func ParseJSON(source *diag.Source, findings *diag.List) *Value {
	return ParseJSONUpTo(source, 0, findings)
}

func (p *parser) document() *Value {
	if strings.HasPrefix(p.text, diag.BOM) {
		p.at = len(diag.BOM)
		p.slip(RuleJSONBOM.At(p.source.Span(0, p.at), "the file starts with a byte order mark (BOM), which the host may refuse").
			WithHint("save it as UTF-8 without a BOM").WithFix(diag.Edit{End: p.at}))
	}
	if p.skipSpace(); p.at == len(p.text) {
		p.findings.Add(ruleJSONSyntax.At(p.source.Span(0, 0), "the file is empty, where JSON is expected").WithHint("write an object, or remove the file"))
		return nil
	}
	root := p.value()
	if root == nil {
		return nil
	}
	if p.skipSpace(); p.at < len(p.text) {
		p.unexpected("the end of the file")
		return nil
	}
	return root
}

// A parser's methods give nil or false once they have reported a fault.
type parser struct {
	source   *diag.Source
	text     string
	at       int
	open     []int // offsets of the brackets not yet closed
	slips    int
	lastFix  int // how many findings there are up to the last slip with a fix
	findings *diag.List

	keepsDeep         bool // see ReadBulkyJSON
	values, maxValues int  // see ParseJSONUpTo; no limit if 0
}

func (p *parser) slip(finding diag.Finding) {
	// An error always gets through, so that a flood of warnings cannot make the file look sound.
	if p.slips++; p.slips <= maxSlips || finding.Severity == diag.Error && !p.findings.HasErrors() {
		if p.findings.Add(finding); finding.Fix != nil {
			p.lastFix = len(*p.findings)
		}
	} else if p.lastFix > 0 {
		// The last fix that is reported takes on the rest, or `check --fix` would need a pass for each maxSlips of them.
		last := &(*p.findings)[p.lastFix-1]
		last.Fix = append(last.Fix, finding.Fix...)
	}
}

func (p *parser) peek() byte {
	if p.at < len(p.text) {
		return p.text[p.at]
	}
	return 0
}

func (p *parser) skipSpace() {
	for {
		if c := p.peek(); c == ' ' || c == '\t' || c == '\n' || c == '\r' {
			p.at++
		} else if c != '/' || !p.skipComment() {
			return
		}
	}
}

func (p *parser) skipComment() bool {
	start, rest := p.at, p.text[p.at:]
	length := len(rest)
	switch {
	case strings.HasPrefix(rest, "//"):
		if end := strings.IndexAny(rest, "\r\n"); end >= 0 {
			length = end
		}
	case strings.HasPrefix(rest, "/*"):
		if end := strings.Index(rest[2:], "*/"); end >= 0 {
			length = end + len("/**/")
		}
	default:
		return false
	}
	p.at += length
	p.slip(ruleJSONSyntax.At(p.source.Span(start, p.at), "JSON has no comments").WithHint(`remove the comment, or move it to a "description"`))
	return true
}

func (p *parser) value() *Value {
	start := p.at
	if p.values++; p.maxValues > 0 && p.values > p.maxValues {
		p.findings.Add(ruleJSONTooManyValues.At(p.source.Span(start, start+1), "the file holds more than %d values", p.maxValues).
			WithHint("move bulk data to a file of its own"))
		return nil
	}
	switch p.peek() {
	case '{':
		return p.container(Object, '}')
	case '[':
		return p.container(Array, ']')
	case '"':
		text, ok := p.string()
		if !ok {
			return nil
		}
		return &Value{Kind: String, Text: text, Place: p.source.Span(start, p.at)}
	}
	word := p.word()
	value := &Value{Text: word, Place: p.source.Span(start, start+len(word))}
	switch {
	case word == "true" || word == "false":
		value.Kind = Bool
	case word == "null":
		value.Text = ""
	case looksNumeric(word) && json.Valid([]byte(word)):
		value.Kind = Number
	default:
		p.unexpected("a value")
		return nil
	}
	p.at += len(word)
	return value
}

// word gives the run of letters, digits and number signs at the current offset.
func (p *parser) word() string {
	end := p.at
	for end < len(p.text) && isWordByte(p.text[end]) {
		end++
	}
	return p.text[p.at:end]
}

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.IndexByte("+-._$", c) >= 0
}

func looksNumeric(word string) bool {
	return word != "" && strings.IndexByte("+-.0123456789", word[0]) >= 0
}

func (p *parser) container(kind Kind, closer byte) *Value {
	start := p.at
	if len(p.open) == MaxDepth {
		p.findings.Add(RuleJSONTooDeep.At(p.source.Span(start, start+1), "the nesting is more than %d levels deep", MaxDepth).WithHint("flatten the value"))
		if p.keepsDeep {
			return p.unread(kind)
		}
		return nil
	}
	p.open = append(p.open, start)
	p.at++
	container := &Value{Kind: kind}
	var indexByKey map[string]int
	for p.skipSpace(); p.peek() != closer; {
		var child *Value
		if kind == Array {
			child = p.value()
			container.Children = append(container.Children, child)
		} else if child = p.member(); child != nil {
			indexByKey = p.addMember(container, child, indexByKey)
		}
		if child == nil || !p.separator(closer) {
			return nil
		}
	}
	p.at++
	p.open = p.open[:len(p.open)-1]
	container.Place = p.source.Span(start, p.at)
	return container
}

// separator moves to the next child or to the closer.
func (p *parser) separator(closer byte) bool {
	childEnd := p.at
	p.skipSpace()
	switch c := p.peek(); {
	case c == closer:
		return true
	case c == ',':
		comma := p.at
		p.at++
		if p.skipSpace(); p.peek() == closer {
			p.slip(ruleJSONTrailingComma.At(p.source.Span(comma, comma+1), "JSON allows no trailing comma").
				WithHint("remove the comma before %q", string(closer)).WithFix(diag.Edit{Start: comma, End: comma + 1}))
		}
		return true
	case p.at > childEnd && (c == '"' || closer == ']' && (c == '{' || c == '[' || isWordByte(c))):
		p.findings.Add(ruleJSONSyntax.At(p.source.Span(childEnd, childEnd), "a comma is missing here").WithHint("put a comma after the value"))
	default:
		p.unexpected(`"," or "` + string(closer) + `"`)
	}
	return false
}

func (p *parser) member() *Value {
	start := p.at
	if p.peek() != '"' {
		p.unexpected(aKey)
		return nil
	}
	key, ok := p.string()
	if !ok {
		return nil
	}
	keyPlace := p.source.Span(start, p.at)
	if p.skipSpace(); p.peek() != ':' {
		p.unexpected(`":"`)
		return nil
	}
	p.at++
	p.skipSpace()
	member := p.value()
	if member != nil {
		member.Key, member.KeyPlace = key, keyPlace
	}
	return member
}

// addMember keeps the last value of a repeated key in the place of the first, as JavaScript does.
func (p *parser) addMember(object, member *Value, indexByKey map[string]int) map[string]int {
	if indexByKey == nil && len(object.Children) > smallObject {
		indexByKey = map[string]int{}
		for i, other := range object.Children {
			indexByKey[other.Key] = i
		}
	}
	earlier, repeated := indexByKey[member.Key]
	for i := 0; indexByKey == nil && !repeated && i < len(object.Children); i++ {
		earlier, repeated = i, object.Children[i].Key == member.Key
	}
	if repeated {
		first, _ := object.Children[earlier].KeyPlace.Range()
		p.slip(RuleJSONDuplicateKey.At(member.KeyPlace, "duplicate key %s: this value replaces the one on line %d", diag.Quote(member.Key), first.Line).
			WithHint("keep one of the two"))
		object.Children[earlier] = member
		return indexByKey
	}
	if indexByKey != nil {
		indexByKey[member.Key] = len(object.Children)
	}
	object.Children = append(object.Children, member)
	return indexByKey
}

func (p *parser) string() (string, bool) {
	start, plain := p.at, true
	for p.at++; p.at < len(p.text); p.at++ {
		switch c := p.text[p.at]; {
		case c == '"':
			p.at++
			if plain {
				return strings.ToValidUTF8(p.text[start+1:p.at-1], "\uFFFD"), true
			}
			var text string
			_ = json.Unmarshal([]byte(p.text[start:p.at]), &text) // each escape was checked
			return text, true
		case c == '\\':
			plain = false
			if !p.escape() {
				return "", false
			}
		case c < ' ':
			p.controlInString(start)
			return "", false
		}
	}
	p.cutShort()
	return "", false
}

// escape checks the escape at the current offset, and moves to its last byte.
func (p *parser) escape() bool {
	rest := p.text[p.at+1:]
	switch {
	case rest == "":
		return true
	case strings.IndexByte(`"\/bfnrt`, rest[0]) >= 0:
		p.at++
		return true
	case len(rest) > 4 && rest[0] == 'u' && strings.Trim(rest[1:5], "0123456789abcdefABCDEF") == "":
		p.at += len("u0000")
		return true
	}
	p.badEscape()
	return false
}

var (
	ruleJSONTrailingComma = diag.Define(diag.Rule{
		ID: "json/trailing-comma", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary:     "A comma follows the last member or item",
		Explanation: "JavaScript allows that comma, and JSON does not.",
		Failing:     example.Manifest(`"tags": ["notes",]`),
		Passing:     example.Manifest(`"tags": ["notes"]`),
	})
	RuleJSONBOM = diag.Define(diag.Rule{
		ID: "json/bom", Basis: diag.Inference, Validate: diag.Warning, Check: diag.Warning,
		Summary:     "A JSON file starts with a byte order mark",
		Explanation: "JSON.parse refuses the mark, so the host may refuse the file. Save it as UTF-8 without one.",
		Failing:     example.Manifest(`"id": "demo"`).Replacing("{", diag.BOM+"{"),
		Passing:     example.Manifest(`"id": "demo"`),
	})
	RuleJSONDuplicateKey = diag.Define(diag.Rule{
		ID: "json/duplicate-key", Basis: diag.Inference, Validate: diag.Warning, Check: diag.Error,
		Summary:     "An object has a key twice",
		Explanation: "The host keeps the last value and drops the other without a word.",
		Failing:     example.Manifest("\"id\": \"demo\",\n\"id\": \"notes\""),
		Passing:     example.Manifest(`"id": "notes"`),
	})
	RuleJSONTooDeep = diag.Define(diag.Rule{
		ID: "json/too-deep", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error,
		Summary:     "JSON is nested more than 256 levels deep",
		Explanation: "Schema validators recurse once for each level. Use \"definitions\" and \"$ref\" to flatten a schema.",
		Failing:     example.Tool(`"examples": `+diag.FillerMark, "").Filled("[", 300),
		Passing:     example.Tool(`"examples": [{}]`, ""),
	})
)
