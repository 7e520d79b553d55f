package schema

import (
	"math"
	"strconv"
	"strings"

	"neuralis/internal/document"
)

// maxSafeInteger is the largest integer that JavaScript tells from the next.
const maxSafeInteger = 1<<53 - 1

// number returns the allowed number that is nearest to 1 or, at random, to a bound or another telling number.
func (g *Generator) number(parts []*document.Value, isInteger bool, at position) *document.Value {
	low, high := math.Inf(-1), math.Inf(1)
	var steps []float64
	for _, part := range parts {
		for _, keyword := range part.Members() {
			switch limit, ok := keyword.Float(); {
			case !ok:
			case keyword.Key == "minimum":
				low = max(low, limit)
			case keyword.Key == "exclusiveMinimum":
				low = max(low, math.Nextafter(limit, math.Inf(1)))
			case keyword.Key == "maximum":
				high = min(high, limit)
			case keyword.Key == "exclusiveMaximum":
				high = min(high, math.Nextafter(limit, math.Inf(-1)))
			case keyword.Key == "multipleOf" && limit > 0:
				steps = append(steps, limit)
			}
		}
	}
	from, to := max(low, min(high, 0)-1000), min(high, max(low, 0)+1000)
	number := choose(g, at, 1, 0, -1, 0.5, max(low, -maxSafeInteger), min(high, maxSafeInteger), from+(to-from)*g.random.Float64(), from+(to-from)*g.random.Float64())
	number = max(low, min(number, high))

	step := 1.0
	for _, factor := range steps {
		step *= factor
	}
	if len(steps) > 0 {
		step = choose(g, at, step, choose(g, at, steps...))
	}
	if isInteger && step != math.Trunc(step) {
		step = choose(g, at, 1, rounded(step*10), rounded(step*100))
	}
	multiple := rounded(step * max(math.Ceil(low/step), min(math.Round(number/step), math.Floor(high/step))))
	if multiple < low { // a division has rounded an exclusive bound away
		multiple = rounded(multiple + step)
	} else if multiple > high {
		multiple = rounded(multiple - step)
	}
	switch {
	case isInteger || len(steps) > 0, !g.isRandom(at) && low <= multiple && multiple <= high:
		number = multiple
	case !g.isRandom(at):
		number = rounded(low/2 + high/2)
	}
	if math.IsNaN(number) || math.IsInf(number, 0) || number == 0 {
		return document.NewNumber("0")
	}
	return document.NewNumber(encode(number))
}

// rounded drops the error that multiplying by a decimal fraction leaves, as in 3 × 0.1.
func rounded(number float64) float64 {
	if number == math.Trunc(number) {
		return number
	}
	number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64)
	return number
}

// unusualTexts are those that code tends to mishandle.
var unusualTexts = []string{
	"", " ", "a", "A", "0", "-1", "null", " padded ", "two\nlines", "\t\r\n", "\x00", `"'\`, "<b>&amp;</b>", "a/b?c=d#e%", "../x", "${a}{{b}}$&",
	"__proto__", "é", "e\u0301", "İß", "日本語", "\u202eשלום", "😀", "👩\u200d👧", "\ufeff\u00a0\u2028",
	".", "..", "/", "/a//b/", `..\x`, "%2e%2e%2f", "constructor", "(", "*",
}

// formatSamples has a typical text of each format, and then unusual ones. Addresses are those reserved for examples.
var formatSamples = map[string][]string{
	"date":          {"2025-01-01", "2024-02-29", "1969-12-31", "9999-12-31"},
	"date-time":     {"2025-01-01T00:00:00Z", "2024-02-29T23:59:59.999+14:00", "1969-12-31T23:59:59-08:00"},
	"time":          {"00:00:00Z", "23:59:59.999+14:00"},
	"duration":      {"P1D", "PT0S", "P1Y2M3DT4H5M6S"},
	"email":         {"user@example.com", "First.O'Last+tag@mail.example.org"},
	"idn-email":     {"user@example.com", "zoë@example.org"},
	"hostname":      {"example.com", "a-1.b.example.org"},
	"idn-hostname":  {"example.com", "bücher.example"},
	"ipv4":          {"192.0.2.1", "203.0.113.255"},
	"ipv6":          {"2001:db8::1", "2001:DB8:0:0:0:0:0:FFFF"},
	"uri":           {"https://example.com/", "http://example.org:8080/a%20b?c=d&e#f", "urn:example:a"},
	"url":           {"https://example.com/", "http://example.org:8080/a%20b?c=d&e#f"},
	"uri-reference": {"https://example.com/", "../a?b#c", ""},
	"uri-template":  {"https://example.com/{id}"},
	"iri":           {"https://example.com/", "https://example.com/日本語"},
	"iri-reference": {"https://example.com/", "../日本語"},
	"uuid":          {"00000000-0000-4000-8000-000000000000", "FFFFFFFF-FFFF-4FFF-BFFF-FFFFFFFFFFFF"},
	"json-pointer":  {"/a/0", "", "/a~1b"},
	"regex":         {"^a+$", ""},
	"byte":          {"ZXhhbXBsZQ==", "", "+/8="},

	"relative-json-pointer": {"0/a", "1#"},
}

// text returns a string of the parts' format, or else of their pattern, or else any of a fitting length.
func (g *Generator) text(parts []*document.Value, at position) string {
	const longText = 1000
	for _, format := range document.Each(parts, "format") {
		// Later attempts give the format up, since the length or the pattern may rule out each sample.
		if samples := formatSamples[format.Str()]; samples != nil && at.attempt < maxAttempts/3 {
			return choose(g, at, samples...)
		}
	}
	least, most := sizeRange(parts, "Length")
	text, filler := "example-"+at.name, "x"
	if g.style == varied {
		unusual, random := choose(g, at, unusualTexts...), strconv.FormatUint(g.random.Uint64(), 36)
		text = choose(g, at, "", unusual, unusual, unusual, random, random)
		filler = choose(g, at, "x", "x", "😀")
		least = choose(g, at, least, least, least, min(most, max(least, longText)))
	}
	if patterns := document.Each(parts, "pattern"); len(patterns) > 0 && g.isRandom(at) {
		if matching, ok := g.matching(choose(g, at, patterns...).Str(), least, most, at); ok {
			text = matching
		}
	}
	characters := []rune(text)
	g.work += least / 100
	return string(characters[:min(len(characters), most)]) + strings.Repeat(filler, max(least-len(characters), 0))
}
