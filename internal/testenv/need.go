package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// SkipMarker comes before the reason in the output of a skipped test.
const SkipMarker = "skipped: "

// Skip ends a test that this machine cannot run. Under CI, where every test must run, it fails the test.
func Skip(t testing.TB, reason any) {
	t.Helper()
	why, _, _ := strings.Cut(fmt.Sprint(reason), "\n")
	if os.Getenv("CI") != "" {
		t.Fatalf("CI must run this test (see .ci/tools), but %v", reason)
	}
	t.Skip(SkipMarker + why)
}

// probes are for programs that can be on the PATH and yet of no use: macOS has stubs
// of python3 and git, and LibreSSL as openssl; a container may forbid bubblewrap's namespaces.
var probes = map[string]struct{ args, prints, wanted string }{
	"bwrap":     {"--unshare-all --ro-bind / / --proc /proc /bin/sh -c :", "", "a bubblewrap that can make namespaces"},
	"git":       {"--version", "^git version", "a working Git"},
	"openssl":   {"version", `^OpenSSL ([3-9]|\d\d)`, "OpenSSL 3 or later"},
	"python3":   {"--version", `^Python 3\.([89]|\d\d)`, "Python 3.8 or later"},
	"sha256sum": {"--version", "coreutils", "that of coreutils"},
}

// Need calls Skip unless each program is on the PATH and works. Go, Node, npm, bash and POSIX utilities need no call.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	var missing []string
	for _, program := range programs {
		if path, err := exec.LookPath(program); err != nil {
			missing = append(missing, program+" is not on the PATH")
		} else if probe, ok := probes[program]; ok {
			output, err := exec.CommandContext(t.Context(), path, strings.Fields(probe.args)...).Output()
			if err != nil || !regexp.MustCompile(probe.prints).Match(output) {
				missing = append(missing, path+" is not "+probe.wanted)
			}
		}
	}
	if len(missing) > 0 {
		Skip(t, strings.Join(missing, "; "))
	}
}
