package main

import (
	"os"
	"os/exec"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"neuralis/internal/testenv"
	"neuralis/internal/testenv/guesttest"
)

// realExtismJS is looked up before TestMain puts this program on the PATH under that name.
var realExtismJS, _ = exec.LookPath("extism-js")

// pathWithRealExtismJS returns a PATH on which the real program comes first, or skips the test.
func pathWithRealExtismJS(t testing.TB) string {
	t.Helper()
	if realExtismJS == "" {
		guesttest.SkipWithoutReal(t)
	}
	dir := t.TempDir() // its own folder may hold a neuralis too
	testenv.Link(t, dir, map[string]string{"extism-js": realExtismJS})
	return dir + string(os.PathListSeparator) + os.Getenv("PATH")
}

// realextismjs has the rest of a script use the real extism-js, or skips it.
func useRealExtismJS(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 0 {
		ts.Fatalf("usage: realextismjs")
	}
	ts.Setenv("PATH", pathWithRealExtismJS(ts.Value(testKey{}).(testing.TB)))
}
