package sandbox

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// checkNumbers refuses valid JSON with a number that would reach the handler as another, such as a 64-bit id.
func checkNumbers(name string, payload []byte) error {
	// Parsing is slow, and few payloads have such a number even within a string.
	for word := range bytes.FieldsFuncSeq(payload, func(r rune) bool { return (r < '0' || r > '9') && !strings.ContainsRune("+-.eE", r) }) {
		if _, isChanged := inJavaScript(string(word)); isChanged {
			return findChangedNumber(name, "", "", document.ParseValue("", payload))
		}
	}
	return nil
}

func findChangedNumber(name, path, pointer string, value *document.Value) error {
	if value.Is(document.Number) {
		if seen, isChanged := inJavaScript(value.Text); isChanged {
			if path != "" {
				name = diag.Quote(strings.TrimPrefix(path, ".")) + " in " + name
			}
			message := fmt.Sprintf("is %.40s, which JavaScript would read as %s; send it as a string", value.Text, seen)
			return &schema.MismatchError{Text: name + " " + message, Mismatches: []schema.Mismatch{{Pointer: pointer, Message: message}}}
		}
	}
	for _, member := range value.Members() {
		if err := findChangedNumber(name, path+"."+member.Key, schema.JoinPointer(pointer, member.Key), member); err != nil {
			return err
		}
	}
	for i, item := range value.Items() {
		if err := findChangedNumber(name, path+"["+strconv.Itoa(i)+"]", pointer+"/"+strconv.Itoa(i), item); err != nil {
			return err
		}
	}
	return nil
}

// inJavaScript reports whether JavaScript changes the whole part of a number, and then what it prints for it.
// Digits lost from a fraction do not count, nor does the 17-digit form in which C prints a double.
func inJavaScript(text string) (seen string, isChanged bool) {
	if len(text) < len("1e309") {
		return "", false
	}
	number, _ := strconv.ParseFloat(text, 64) // 0 if it is no number, and an infinity if it is out of range
	switch size := math.Abs(number); {
	case size < 1<<53, text == strconv.FormatFloat(number, 'e', 16, 64):
		return "", false
	case math.IsInf(number, 0):
		return "infinite", true
	case size < 1e21:
		seen = strconv.FormatFloat(number, 'f', -1, 64)
	default:
		seen = strconv.FormatFloat(number, 'e', -1, 64)
	}
	return seen, !document.Equal(document.NewNumber(text), document.NewNumber(seen))
}
