package secret

import (
	"encoding/hex"
	"strconv"
	"strings"
)

// An unescaped is a text without the escapes of URLs and JSON, which every encoder writes differently. A plus sign is a space.
type unescaped struct {
	text    string
	origins []int32 // where each byte of text starts in the original, and then the original's length; nil if nothing was escaped
}

func unescape(original string) unescaped {
	if !strings.ContainsAny(original, `%\+`) {
		return unescaped{text: original}
	}
	text, origins := make([]byte, 0, len(original)), make([]int32, 0, len(original)+1)
	for i := 0; i < len(original); {
		decoded, length := nextUnescaped(original[i:])
		for j := range len(decoded) {
			text, origins = append(text, decoded[j]), append(origins, int32(i))
		}
		i += length
	}
	return unescaped{strings.ReplaceAll(string(text), "+", " "), append(origins, int32(len(original)))}
}

// nextUnescaped decodes the escape or the byte that a text starts with. It may have been escaped more than once.
func nextUnescaped(text string) (decoded string, length int) {
	switch text[0] {
	case '%':
		for _, prefix := range []string{"%25", "%"} {
			if rest, ok := strings.CutPrefix(text, prefix); ok && len(rest) >= 2 {
				if b, err := hex.DecodeString(rest[:2]); err == nil {
					return string(b), len(prefix) + 2
				}
			}
		}
	case '\\':
		last := len(text) - len(strings.TrimLeft(text, `\`)) - 1
		if r, _, tail, err := strconv.UnquoteChar(text[last:], 0); err == nil {
			return string(r), len(text) - len(tail)
		}
		length = min(last+2, len(text)) // as before a quote or a slash
		return text[last+1 : length], length
	}
	return text[:1], 1
}
