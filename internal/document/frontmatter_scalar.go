package document

import (
	"strconv"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
)

// inline reads a value that starts on the first line. Lines with at least minIndent may continue it.
func (r *frontmatterReader) inline(lines []line, minIndent int, inList bool) *Value {
	first, whole := lines[0], r.span(lines)
	switch r.text[first.start] {
	case '|', '>':
		if header := withoutComment(r.content(first)); len(header) <= 3 && strings.Trim(header[1:], "+-123456789") == "" {
			return r.blockScalar(header, lines, min(minIndent, first.indent()))
		}
	case '[', '{':
		flow := flowReader{frontmatterReader: r, at: whole.Start, end: whole.End}
		if value := flow.value(0); value != nil && flow.atEnd() {
			return value
		}
	case '"', '\'':
		end := lines[len(lines)-1].end // within quotes, a line that starts with "#" is no comment
		text, size, ok := unquote(r.text[whole.Start:end])
		if rest := (flowReader{frontmatterReader: r, at: whole.Start + size, end: end}); ok && rest.atEnd() {
			return newString(text, r.source.Span(whole.Start, whole.Start+size))
		}
	}
	return r.plain(lines, minIndent, inList)
}

func newString(text string, place diag.Place) *Value {
	return &Value{Kind: String, Text: strings.ToValidUTF8(text, "\uFFFD"), Place: place}
}

func (r *frontmatterReader) plain(lines []line, minIndent int, inList bool) *Value {
	var parts []string
	end := lines[0].end
	for i, l := range lines {
		switch text := r.content(l); {
		case l.blank():
			parts = append(parts, "")
		case i > 0 && !r.significant(l):
		case i > 0 && l.indent() < minIndent:
			r.stray(l)
		default:
			if inList {
				text = withoutComment(text)
			}
			parts, end = append(parts, text), l.start+len(text)
		}
	}
	text, place := strings.TrimSpace(fold(parts)), r.source.Span(lines[0].start, end)
	if r.isAlias(text, place) {
		return newString(text, place)
	}
	reason := whyNotYAML(text)
	if isQuotedWhole(text) {
		text = text[1 : len(text)-1]
	}
	if reason != "" {
		r.slip(ruleFrontmatterNotYAML.At(place, "strict YAML readers refuse this value, as it %s; the host reads it as text", reason).
			WithHint("quote it: %s", QuoteJSON(diag.Shorten(text, 60))))
	}
	return newString(text, place)
}

// isQuotedWhole tells a quoted text with unescaped quotes in it, as 'it's so', from two quotations, as "this" or "that".
func isQuotedWhole(text string) bool {
	last := len(text) - 1
	if last < 1 || text[0] != '"' && text[0] != '\'' || text[last] != text[0] {
		return false
	}
	next := 1 + strings.IndexByte(text[1:], text[0])
	return next == last || text[next-1] == ' ' || strings.IndexByte(" ,;", text[next+1]) < 0
}

func whyNotYAML(plain string) string {
	switch {
	case plain != "" && strings.ContainsRune("*@`%[]{}\"'|>,", rune(plain[0])):
		return "starts with " + plain[:1]
	case strings.Contains(plain, ": ") || strings.HasSuffix(plain, ":"):
		return "holds a colon and a space"
	default:
		return ""
	}
}

func withoutComment(text string) string {
	for i := 1; i < len(text); i++ {
		if text[i] == '#' && (text[i-1] == ' ' || text[i-1] == '\t') {
			return strings.TrimRight(text[:i], " \t")
		}
	}
	return text
}

// fold joins lines as YAML does: with a space, but with a line feed for each blank line and around an indented one.
func fold(lines []string) string {
	var out strings.Builder
	indented := func(text string) bool { return strings.HasPrefix(text, " ") || strings.HasPrefix(text, "\t") }
	previous, blanks := "", 0
	for _, text := range lines {
		if text == "" {
			blanks++
			continue
		}
		switch {
		case previous == "":
		case indented(previous) || indented(text):
			blanks++
		case blanks == 0:
			out.WriteByte(' ')
		}
		out.WriteString(strings.Repeat("\n", blanks) + text)
		previous, blanks = text, 0
	}
	return out.String()
}

// blockScalar reads the lines below a header such as "|" or ">-".
func (r *frontmatterReader) blockScalar(header string, lines []line, minIndent int) *Value {
	margin := -1
	if digit := strings.Trim(header, "|>+-"); digit != "" {
		margin = max(minIndent-1, 0) + int(digit[0]-'0')
	}
	var parts []string
	end, filled := lines[0].end, 0
	for _, l := range lines[1:] {
		if l.blank() {
			parts = append(parts, "")
			continue
		}
		if l.indent() < minIndent && !r.significant(l) {
			break
		}
		if margin < 0 {
			margin = l.indent()
		}
		parts = append(parts, r.text[l.begin+min(margin, l.indent()):l.end])
		end, filled = l.end, len(parts)
	}
	text := strings.Join(parts[:filled], "\n")
	if header[0] == '>' {
		text = fold(parts[:filled])
	}
	if filled > 0 && !strings.Contains(header, "-") {
		text += "\n"
	}
	if strings.Contains(header, "+") {
		text += strings.Repeat("\n", len(parts)-filled)
	}
	return newString(text, r.source.Span(lines[0].start, end))
}

// unquote reads the quoted scalar that text starts with, and gives its size as written.
func unquote(text string) (content string, size int, ok bool) {
	if text == "" || text[0] != '"' && text[0] != '\'' {
		return "", 0, false
	}
	for i := 1; i < len(text); i++ {
		switch {
		case text[0] == '"' && text[i] == '\\', text[0] == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == text[0] && text[0] == '"':
			return unescape(foldQuoted(text[:i+1])), i + 1, true
		case text[i] == text[0]:
			return strings.ReplaceAll(foldQuoted(text[:i+1]), "''", "'"), i + 1, true
		}
	}
	return "", 0, false
}

// foldQuoted joins the lines of a quoted scalar, and takes off its quotes.
func foldQuoted(quoted string) string {
	if strings.ContainsAny(quoted, "\r\n") {
		var lines []string
		var current strings.Builder
		for text := range strings.SplitSeq(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(quoted), "\n") {
			text = strings.Trim(text, " \t")
			// A backslash at the end of a line joins the next one to it.
			if backslashes := len(text) - len(strings.TrimRight(text, `\`)); quoted[0] == '"' && backslashes%2 == 1 {
				current.WriteString(text[:len(text)-1])
				continue
			}
			lines = append(lines, current.String()+text)
			current.Reset()
		}
		quoted = fold(lines)
	}
	return quoted[1 : len(quoted)-1]
}

// unescape reads the escapes of a double-quoted scalar. One that means nothing, as in "C:\Users", stays as it is.
func unescape(text string) string {
	var out strings.Builder
	for {
		at := strings.IndexByte(text, '\\')
		if at < 0 || at == len(text)-1 {
			return out.String() + text
		}
		out.WriteString(text[:at])
		text = text[at:]
		character, _, rest, err := strconv.UnquoteChar(text, '"')
		switch size, _ := nextCharacter(text); {
		case err == nil:
			out.WriteRune(character)
			text = rest
		case text[1] == '/' || text[1] == ' ':
			text = text[1:]
		case size == len(`\ud83d\ude00`):
			out.WriteString(ParseJSON(diag.NewSource("", `"`+text[:size]+`"`), &diag.List{}).Str())
			text = text[size:]
		default:
			out.WriteByte('\\')
			text = text[1:]
		}
	}
}

// skipAnchor moves past "&name", and remembers the name.
func (r *frontmatterReader) skipAnchor(l line) line {
	word, _, _ := strings.Cut(r.content(l), " ")
	if len(word) < 2 || word[0] != '&' || strings.ContainsFunc(word[1:], func(c rune) bool { return c > 'z' || !isWordByte(byte(c)) }) {
		return l
	}
	r.anchors[word[1:]] = true
	return r.skip(l, len(word))
}

// isAlias tells "*name" from a pattern such as "*.ts", and reports the file's first.
func (r *frontmatterReader) isAlias(text string, place diag.Place) bool {
	name, starred := strings.CutPrefix(text, "*")
	if !starred || !r.anchors[name] {
		return false
	}
	if !r.sawAlias {
		r.findings.Add(ruleFrontmatterAlias.At(place, "the YAML alias %s is not expanded: it is read as that text", diag.Quote(text)).
			WithHint("write the value out"))
	}
	r.sawAlias = true
	return true
}

var ruleFrontmatterAlias = diag.Define(diag.Rule{
	ID: "frontmatter/alias", Basis: diag.Inference, Validate: diag.Warning, Check: diag.Error,
	Summary:     "Frontmatter uses a YAML alias",
	Explanation: "The host's reader is not a full YAML parser, and takes the alias for text. In readers that expand aliases, a few lines of them can fill all memory.",
	Failing:     example.Greeting("license: &terms MIT\nterms: *terms\n"),
	Passing:     example.Greeting("license: MIT\nterms: MIT\n"),
})
