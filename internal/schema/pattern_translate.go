package schema

import (
	"strings"
	"unicode"
)

// TranslatePattern respells a pattern of Python, Go or lenient JavaScript for JavaScript's u mode.
func TranslatePattern(pattern string) (translated string, ok bool) {
	for {
		_, fault := ParsePattern(pattern)
		if fault == nil {
			return pattern, true
		}
		rest, ok := respell(pattern[fault.Start:], fault.End-fault.Start)
		if !ok {
			return "", false
		}
		pattern = pattern[:fault.Start] + rest
	}
}

// respell mends the fault in the first length bytes of rest, where all dialects that have it mean the same.
func respell(rest string, length int) (mended string, ok bool) {
	for _, spelling := range [][2]string{{"(?P<", "(?<"}, {`\A`, "^"}, {`\Z`, "$"}, {`\z`, "$"}} {
		if after, found := strings.CutPrefix(rest, spelling[0]); found {
			return spelling[1] + after, true
		}
	}
	isClass := func(atom string) bool { return atom == `\w` || atom == `\d` || atom == `\s` }
	switch {
	case length == 2 && rest[0] == '\\' && !unicode.IsLetter(rune(rest[1])) && !unicode.IsDigit(rune(rest[1])): // \:
		return rest[1:], true
	case length > 3 && isClass(rest[:2]) && rest[2] == '-': // [\w-.]
		return rest[:2] + `\` + rest[2:], true
	case length > 3 && isClass(rest[length-2:length]) && rest[length-3] == '-': // [.-\w]
		return rest[:length-3] + `\` + rest[length-3:], true
	case length == 1 && (rest[0] == '}' || rest[0] == '{' && !strings.HasPrefix(rest, "{,")): // a brace that is no quantifier in any dialect
		return `\` + rest, true
	default:
		return "", false
	}
}
