// Bench measures neuralis beside its peers in one run, and prints the tables of docs/performance.md.
//
// Run it from the repository's root: go run ./bench
package main

import (
	"flag"
	"fmt"
	"os"
	"strings"
)

func main() {
	only := flag.String("only", "builds,sizes,validate,scaling,servers,lsp,globals,calls", "the parts to run")
	flag.Parse()
	if err := run(*only); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(only string) error {
	b, err := setUp()
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.scratch) }()
	// Calls come last. They make this process large, and a child's peak memory starts at its parent's.
	for _, part := range []struct {
		name    string
		measure func()
	}{
		{"builds", b.builds}, {"sizes", b.sizes}, {"validate", b.validate}, {"scaling", b.scaling},
		{"servers", b.servers}, {"lsp", b.lsp}, {"globals", b.globals}, {"calls", b.calls},
	} {
		if strings.Contains(only, part.name) {
			fmt.Fprintln(os.Stderr, "measuring", part.name)
			part.measure()
		}
	}
	if b.err != nil {
		return b.err
	}
	b.print(os.Stdout)
	return nil
}
