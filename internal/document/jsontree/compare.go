package jsontree

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"neuralis/internal/document"
)

// Equal reports whether two values mean the same. Key order and the spelling of a number do not count.
func Equal(a, b *document.Value) bool {
	return Compact(canonical(a)) == Compact(canonical(b))
}

// Digest is the SHA-256 of what a value means, so it is the same for values that are Equal.
// Registries store it: the canonical form must never change.
func Digest(value *document.Value) string {
	sum := sha256.Sum256([]byte(Compact(canonical(value))))
	return hex.EncodeToString(sum[:])
}

// IsInteger reports whether a value is a number without a fraction, as 3 and 3.0 are.
func IsInteger(value *document.Value) bool {
	return value.Is(document.Number) && !strings.Contains(canonicalNumber(value.Text), "e-")
}

func canonical(value *document.Value) *document.Value {
	value = Clone(value)
	if value != nil {
		normalise(value)
	}
	return value
}

func normalise(value *document.Value) {
	switch value.Kind {
	case document.Number:
		value.Text = canonicalNumber(value.Text)
	case document.Object:
		slices.SortFunc(value.Children, func(a, b *document.Value) int { return cmp.Compare(a.Key, b.Key) })
	}
	for _, child := range value.Children {
		normalise(child)
	}
}

// canonicalNumber writes a number as its significant digits and a power of ten.
// Going through float64 would make two long ids equal.
func canonicalNumber(text string) string {
	mantissa, power, _ := strings.Cut(strings.ToLower(text), "e")
	exponent, err := strconv.ParseInt(cmp.Or(power, "0"), 10, 32)
	if err != nil {
		return text
	}
	sign := ""
	if unsigned, negative := strings.CutPrefix(mantissa, "-"); negative {
		sign, mantissa = "-", unsigned
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	significant := strings.TrimRight(digits, "0")
	if significant == "" {
		return "0"
	}
	exponent += int64(len(digits) - len(significant) - len(fraction))
	return sign + significant + "e" + strconv.FormatInt(exponent, 10)
}
