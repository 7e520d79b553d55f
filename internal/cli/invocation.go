package cli

import (
	"os"

	"neuralis/templates"
)

// AuthorName is the name of our npm package and of its command. On npm, "neuralis" is the host.
const AuthorName = "neuralis-author"

// invocation says how new packages should spell this program, given the name at which it was started.
func invocation(program string) templates.Command {
	switch {
	case program != AuthorName:
		return templates.Command{}
	case os.Getenv("NEURALIS_LAUNCHER") == "npm":
		// Where it is not installed, plain npx would download and run whatever has this name.
		return templates.Command{Name: AuthorName, Runner: "npx --no-install "}
	default:
		return templates.Command{Name: AuthorName}
	}
}
