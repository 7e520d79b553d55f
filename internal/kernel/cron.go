package kernel

// This file tells a plainly malformed cron expression from one that some scheduler reads.
// Which dialect the host reads is not public, and Go's parsers refuse ordinary ones, such as "0 9 * * 7".

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"neuralis/internal/diag"
)

// A cronFault is what is wrong with an expression, and at which bytes of it.
type cronFault struct {
	Start, End    int
	Message, Hint string // the message goes after the expression
}

type field struct {
	name        string
	least, most int
	words       string // the names of its values, from the least
	marks       string // the letters that may go with a number: L for last, W for the nearest weekday
}

var (
	fields = []field{
		{name: "second", most: 59},
		{name: "minute", most: 59},
		{name: "hour", most: 23},
		{name: "day of the month", least: 1, most: 31, marks: "lw"},
		{name: "month", least: 1, most: 12, words: "january february march april may june july august september october november december"},
		{name: "day of the week", most: 7, marks: "l+", words: "sunday monday tuesday wednesday thursday friday saturday"},
		{name: "year", least: 1, most: 9999},
	}
	nicknames = []string{"@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly", "@minutely", "@secondly", "@weekdays", "@weekends"}
)

// checkCron gives the first fault of an expression, or nil. It may have a field for seconds first, and then one for the year last.
func checkCron(expression string) *cronFault {
	written, layout := strings.Fields(expression), fields
	switch {
	case len(written) == 1 && slices.Contains(nicknames, strings.ToLower(written[0])):
		return nil
	case len(written) < 5 || len(written) > len(fields):
		return &cronFault{0, len(expression), "has " + diag.Count(len(written), "field"), `write five: minute, hour, day of the month, month and day of the week, as in "0 9 * * 1"`}
	case len(written) == 5:
		layout = fields[1:]
	}
	end := 0
	for i, text := range written {
		start := end + strings.Index(expression[end:], text)
		end = start + len(text)
		for part := range strings.SplitSeq(strings.ToLower(text), ",") {
			if f := layout[i]; !f.accepts(part) {
				return &cronFault{start, end, fmt.Sprintf("has %s for the %s", diag.Quote(text), f.name),
					fmt.Sprintf("write *, a number from %d to %d, a range (1-5), a list (1,3) or a step (*/2)", f.least, f.most)}
			}
		}
	}
	return nil
}

func (f field) accepts(part string) bool {
	part, step, stepped := strings.Cut(part, "/")
	if stepped && !isNumber(step, 1, 9999) {
		return false
	}
	if day, nth, ok := strings.Cut(part, "#"); ok && f.most == 7 {
		return f.isValue(day) && (nth == "l" || isNumber(nth, 1, 5))
	}
	if hashed, ok := strings.CutPrefix(part, "h("); ok { // H(0-29): the scheduler picks one
		part = strings.TrimSuffix(hashed, ")")
	}
	if from, to, ok := strings.Cut(part, "-"); ok {
		return f.isValue(from) && f.isValue(to)
	}
	return part == "*" || part == "?" || part == "h" || part == "" && stepped || f.isValue(part)
}

func (f field) isValue(text string) bool {
	isWord := slices.ContainsFunc(strings.Fields(f.words), func(word string) bool {
		return text == word || text == word[:3] || f.marks != "" && text == word[:3]+"l"
	})
	number := strings.Trim(text, f.marks)
	return isWord || isNumber(number, f.least, f.most) || number == "" && strings.HasPrefix(text, "l")
}

func isNumber(text string, least, most int) bool {
	number, err := strconv.ParseUint(text, 10, 16)
	return err == nil && least <= int(number) && int(number) <= most
}
