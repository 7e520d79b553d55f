package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"neuralis/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite the expected files that scripts compare with")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"neuralis": main, "neuralis-author": main, "neuralis-build": main, "check-package": main, "extism-js": main})
}

// TestScripts drives the binary as a user would. In a script, $REPO is the repository.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join(testenv.Root(), "testdata", "script"),
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			for name, value := range testenv.Env() {
				env.Setenv(name, value)
			}
			env.Setenv("REPO", testenv.Root())
			env.Setenv("COPYFILE_DISABLE", "1") // or macOS's tar adds ._ files
			env.Values[testKey{}] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "copytree": copyTree, "shown": shown, "needs": needs, "standin": installStandIn, "realextismjs": useRealExtismJS,
		},
	})
}

type testKey struct{}

// needs PROGRAM... skips the rest of the script if a program, or a file such as /dev/full, is missing. Under CI it fails.
func needs(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) == 0 {
		ts.Fatalf("usage: needs PROGRAM...")
	}
	t := ts.Value(testKey{}).(testing.TB)
	for _, name := range args {
		if !filepath.IsAbs(name) {
			testenv.Need(t, name)
		} else if _, err := os.Stat(name); err != nil {
			testenv.Skip(t, "this system has no "+name)
		}
	}
}

// exits STATUS PROGRAM ARGS... runs a program that must end with that status.
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS PROGRAM ARGS...")
	}
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// copytree FROM TO copies a folder, without what builds and runs left in it.
func copyTree(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: copytree FROM TO")
	}
	ts.Check(testenv.CopySource(ts.MkAbs(args[0]), ts.MkAbs(args[1])))
}

// standin DIR installs the stand-in for the host's kernel into DIR/node_modules.
func installStandIn(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: standin DIR")
	}
	testenv.InstallKernel(ts.Value(testKey{}).(testing.TB), ts.MkAbs(args[0]))
}
