// Command report prints the output of `go test -json` as `go test` would, then what was skipped and why.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"neuralis/internal/testenv"
)

func main() {
	if err := report(os.Stdin, os.Stdout, slices.Contains(os.Args[1:], "-v")); err != nil {
		fmt.Fprintln(os.Stderr, "cannot read the output of go test:", err)
		os.Exit(2)
	}
}

type event struct{ Action, Package, Test, Output string }

func report(in io.Reader, out io.Writer, verbose bool) error {
	running := map[string]map[string]string{} // output, by package and test
	skipped := map[string][]string{}          // tests, by reason
	for events := json.NewDecoder(in); ; {
		var e event
		if err := events.Decode(&e); errors.Is(err, io.EOF) {
			printSkipped(out, skipped)
			return nil
		} else if err != nil {
			return err
		}
		if running[e.Package] == nil {
			running[e.Package] = map[string]string{}
		}
		tests := running[e.Package]
		switch {
		case verbose, e.Test == "" && e.Output != "PASS\n" && !strings.HasSuffix(e.Output, "[no test files]\n"):
			fmt.Fprint(out, e.Output)
		}
		switch {
		case e.Test == "" && e.Action == "fail" && !verbose:
			// Only tests that failed or never ended are left.
			for _, name := range slices.Sorted(maps.Keys(tests)) {
				fmt.Fprint(out, tests[name])
			}
		case e.Test == "":
		case e.Action == "skip":
			why := reason(tests[e.Test])
			skipped[why] = append(skipped[why], e.Package+" "+e.Test)
			delete(tests, e.Test)
		case e.Action == "pass":
			delete(tests, e.Test)
		case !strings.HasPrefix(e.Output, "=== "):
			tests[e.Test] += e.Output
		}
	}
}

// reason finds what testenv.Skip printed. A bare t.Skip is shown by its whole output.
func reason(output string) string {
	if _, after, found := strings.Cut(output, testenv.SkipMarker); found {
		output, _, _ = strings.Cut(after, "\n")
	}
	return strings.TrimSpace(output)
}

func printSkipped(out io.Writer, skipped map[string][]string) {
	for _, why := range slices.Sorted(maps.Keys(skipped)) {
		slices.Sort(skipped[why])
		fmt.Fprintf(out, "\nSkipped, because %s:\n  %s\n", why, strings.Join(skipped[why], "\n  "))
	}
	if len(skipped) > 0 {
		fmt.Fprintln(out, "\nGo caches a skip too: after installing a program, run scripts/test -count=1")
	}
}
