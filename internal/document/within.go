package document

import (
	"reflect"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"neuralis/internal/diag"
)

// Within narrows the place of a JSON string, or of a key, to a range of bytes of its decoded text.
func Within(quoted diag.Place, start, end int) diag.Place {
	written := quoted.Text()
	if len(written) < 2 || written[0] != '"' || !utf8.ValidString(written) {
		return quoted
	}
	at, decoded := 1, 0
	seek := func(offset int) int {
		for decoded < offset && at < len(written)-1 {
			writtenSize, decodedSize := nextCharacter(written[at:])
			at, decoded = at+writtenSize, decoded+decodedSize
		}
		return quoted.Start + at
	}
	return quoted.Source.Span(seek(start), seek(end))
}

// nextCharacter measures the first byte or escape of a JSON string's content, as written and as decoded.
func nextCharacter(text string) (written, decoded int) {
	const escapeSize = len(`\u0000`)
	unit, isUnit := escapedUnit(text)
	switch {
	case !isUnit && text[0] == '\\':
		return 2, 1
	case !isUnit:
		return 1, 1
	case !utf16.IsSurrogate(unit):
		return escapeSize, utf8.RuneLen(unit)
	}
	if low, _ := escapedUnit(text[escapeSize:]); utf16.DecodeRune(unit, low) != utf8.RuneError {
		return 2 * escapeSize, utf8.UTFMax
	}
	return escapeSize, utf8.RuneLen(utf8.RuneError)
}

func escapedUnit(text string) (rune, bool) {
	if len(text) < len(`\u0000`) || text[:2] != `\u` {
		return 0, false
	}
	unit, err := strconv.ParseUint(text[2:6], 16, 16)
	return rune(unit), err == nil
}

// OffsetIn finds where part lies in whole, for parsers that hand out slices of their input in place of offsets.
func OffsetIn(whole, part []byte) (offset int, found bool) {
	distance := reflect.ValueOf(part).Pointer() - reflect.ValueOf(whole).Pointer()
	if len(part) == 0 || distance >= uintptr(len(whole)) {
		return 0, false
	}
	return int(distance), true
}
