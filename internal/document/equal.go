package document

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
)

// Equal reports whether two values mean the same. Key order and the spelling of a number do not count.
func Equal(a, b *Value) bool {
	return canonical(a, canonicalNumber) == canonical(b, canonicalNumber)
}

// Digest is the SHA-256 of what a value means, so it is the same for values that are Equal.
// Registries store it: the canonical form must never change.
func Digest(value *Value) string {
	sum := sha256.Sum256([]byte(canonical(value, canonicalNumber)))
	return hex.EncodeToString(sum[:])
}

// Repeats returns the values that equal an earlier one in JavaScript, which rounds numbers to float64. Equal does not.
func Repeats(values []*Value) []*Value {
	_, repeated := splitRepeats(values)
	return repeated
}

// Distinct returns the values that Repeats does not.
func Distinct(values []*Value) []*Value {
	distinct, _ := splitRepeats(values)
	return distinct
}

func splitRepeats(values []*Value) (distinct, repeated []*Value) {
	seen := map[string]bool{}
	for _, value := range values {
		if key := canonical(value, roundedNumber); seen[key] {
			repeated = append(repeated, value)
		} else {
			seen[key], distinct = true, append(distinct, value)
		}
	}
	return distinct, repeated
}

// canonical writes a value with its keys sorted, and each number as spell rewrites it.
func canonical(value *Value, spell func(number string) string) string {
	value = Clone(value)
	for part := range All(value) {
		switch part.Kind {
		case Number:
			part.Text = spell(part.Text)
		case Object:
			slices.SortFunc(part.Children, func(a, b *Value) int { return cmp.Compare(a.Key, b.Key) })
		}
	}
	return Compact(value)
}

func roundedNumber(text string) string {
	number, _ := strconv.ParseFloat(text, 64)                  // out of range gives an infinity, as in JavaScript
	return strconv.FormatFloat(cmp.Or(number, 0), 'g', -1, 64) // -0 is 0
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
