// Neuralis checks, builds, runs and signs Neuralis packages.
package main

import "neuralis/internal/cli"

func main() {
	cli.Main()
}
