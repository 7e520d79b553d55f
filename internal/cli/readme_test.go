package cli

import (
	"regexp"
	"testing"

	"neuralis/internal/testenv"
)

func TestReadmeNamesEveryCommand(t *testing.T) {
	readme := testenv.Read(t, testenv.Root(), "README.md")
	for _, command := range new(app).commands() {
		inFirstColumn := regexp.MustCompile("(?m)^\\|[^|]*`" + command.Name() + "[ `]")
		if !inFirstColumn.MatchString(readme) {
			t.Errorf("the README's table of commands lacks %s", command.Name())
		}
	}
}
