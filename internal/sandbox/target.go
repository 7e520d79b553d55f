package sandbox

import (
	"encoding/hex"
	"strings"

	"neuralis/internal/kernel/routes"
)

// parseTarget reads a path and a query as a JavaScript URL does, which is more forgiving
// than net/url: a stray % or ; is text, and dot segments are resolved. Of a repeated key, the last wins.
func parseTarget(target string) (path []string, query map[string]string) {
	target, _, _ = strings.Cut(target, "#")
	rawPath, rawQuery, _ := strings.Cut(target, "?")
	path, query = []string{}, map[string]string{}
	for _, segment := range routes.Segments(rawPath) {
		switch segment = unescape(segment); segment {
		case ".":
		case "..":
			path = path[:max(len(path)-1, 0)]
		default:
			path = append(path, segment)
		}
	}
	for pair := range strings.SplitSeq(strings.ReplaceAll(rawQuery, "+", " "), "&") {
		if key, value, _ := strings.Cut(pair, "="); pair != "" {
			query[unescape(key)] = unescape(value)
		}
	}
	return path, query
}

func unescape(text string) string {
	var decoded []byte
	for i := 0; i < len(text); i++ {
		if text[i] == '%' && i+2 < len(text) {
			if b, err := hex.DecodeString(text[i+1 : i+3]); err == nil {
				decoded, i = append(decoded, b...), i+2
				continue
			}
		}
		decoded = append(decoded, text[i])
	}
	return string(decoded)
}
