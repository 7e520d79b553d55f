package templates

import "strings"

// A Command is how an author starts this program. The templates say "neuralis", and the zero Command leaves that.
type Command struct {
	Name   string // the program's name, which is all that an npm script needs
	Runner string // what comes before the name in a shell, with a space at its end
}

// Marks lists pairs for strings.NewReplacer: a command at the start of a line, of a code span, and of an npm script.
func (c Command) Marks() []string {
	if c.Name == "" {
		return nil
	}
	typed := c.Runner + c.Name + " "
	return []string{"\nneuralis ", "\n" + typed, "\n  neuralis ", "\n  " + typed, "`neuralis ", "`" + typed, `"neuralis `, `"` + c.Name + " "}
}

// Rewrite respells the commands in a text of ours.
func (c Command) Rewrite(text string) string {
	return strings.NewReplacer(c.Marks()...).Replace(text)
}
