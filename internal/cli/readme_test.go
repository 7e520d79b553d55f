package cli

import (
	"regexp"
	"testing"

	"neuralis/internal/testenv"
)

func TestReadmeNamesEveryCommand(t *testing.T) {
	readme := testenv.Read(t, testenv.Root(), "README.md")
	for _, command := range new(app).rootCommand().Commands() {
		inSecondColumn := regexp.MustCompile("(?m)^\\|[^|]*\\|[^|]*`" + command.Name() + "[ `]")
		if !inSecondColumn.MatchString(readme) {
			t.Errorf("the README's tables lack the command %s", command.Name())
		}
	}
}
