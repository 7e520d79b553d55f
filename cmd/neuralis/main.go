// Neuralis checks, builds, runs and signs Neuralis packages.
package main

import (
	_ "neuralis/cmd/neuralis/collector"
	"neuralis/internal/cli"
)

func main() {
	cli.Main()
}
