//go:build unix

package main

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"neuralis/internal/testenv"
)

var kills = flag.Int("kills", 10, "how often to kill each command that writes")

// A writer is a command that changes users' files, with a folder in its old state.
type writer struct {
	name    string
	prepare func(t *testing.T, dir string)
	args    string
	// unusable reports whether a state that is neither old nor new is one that readers refuse, or do not see.
	unusable func(old, now state) bool
}

var writers = []writer{
	{
		name: "build", args: "build",
		prepare: func(t *testing.T, dir string) {
			succeed(t, dir, "init .", "build", "add route more")
			testenv.Write(t, dir, state{"src/routes/other.ts": "export const pattern = 'other';\nexport const GET = () => ({ status: 200 });"})
		},
		unusable: func(_, now state) bool { return now["dist/routes.json"] == "" },
	},
	{
		name: "fix", args: "check --fix",
		prepare: func(t *testing.T, dir string) {
			testenv.Write(t, dir, state{"package.json": `{"name": "demo", "description": "` + strings.Repeat("x", 1<<20) + `", "neuralis": {},}`})
		},
	},
	{
		name: "pack", args: "pack demo --key k.key -o out.tgz",
		prepare: func(t *testing.T, dir string) {
			succeed(t, dir, "init demo", "keygen -o k", "pack demo --key k.key -o out.tgz", "-C demo add skill more")
			var noise strings.Builder // so that the archive is past the limit on size, once compressed
			for range 2000 {
				fmt.Fprintf(&noise, "%x\n", rand.Uint64())
			}
			testenv.Write(t, dir, state{"demo/README.md": noise.String()})
		},
	},
	{
		name: "deploy", args: "deploy demo --to _packages",
		prepare: func(t *testing.T, dir string) {
			succeed(t, dir, "init demo", "-C demo add skill old", "deploy demo --to _packages", "-C demo add route more")
			testenv.Must(t, os.RemoveAll(filepath.Join(dir, "demo", "skills")))
			testenv.Write(t, dir, state{"demo/README.md": strings.Repeat("Read me. ", 2000)})
		},
	},
	{
		name: "publish", args: "capability publish orders --registry registry",
		prepare: func(t *testing.T, dir string) {
			succeed(t, dir, "capability init orders --slug orders", "capability publish orders --registry registry")
			testenv.Write(t, dir, state{"orders/prompt.md": strings.Repeat("Be brief. ", 2000)})
		},
		// A version counts only once the index lists it.
		unusable: func(old, now state) bool { return now["registry/registry.json"] == old["registry/registry.json"] },
	},
}

// A state is the text of each file that has no dot-name in its path.
type state = map[string]string

func stateOf(t *testing.T, dir string) state {
	t.Helper()
	files := state{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.Contains("/"+name, "/.") {
			files[name] = testenv.Read(t, dir, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func inShell(dir, script string) *exec.Cmd {
	command := exec.Command("bash", "-c", script)
	command.Dir, command.Env = dir, os.Environ()
	for name, value := range testenv.Env() {
		command.Env = append(command.Env, name+"="+value)
	}
	return command
}

func succeed(t *testing.T, dir string, commands ...string) {
	t.Helper()
	for _, args := range commands {
		if out, err := inShell(dir, "neuralis "+args).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", args, err, out)
		}
	}
}

func copyOf(t *testing.T, dir string) string {
	t.Helper()
	copied := filepath.Join(t.TempDir(), "work")
	if err := os.CopyFS(copied, os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	return copied
}

func TestSlowAKillOrAFailedWriteLeavesTheOldStateOrTheNew(t *testing.T) {
	for _, w := range writers {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			prepared := t.TempDir()
			w.prepare(t, prepared)
			finished, start := copyOf(t, prepared), time.Now()
			succeed(t, finished, w.args)
			lifetime := time.Since(start) // only spreads the kills; nothing is asserted of it
			old, wanted := stateOf(t, prepared), stateOf(t, finished)
			if maps.Equal(old, wanted) {
				t.Fatal("the command changes nothing")
			}

			outcomes := map[string]int{}
			judge := func(fault, dir string) {
				now := stateOf(t, dir)
				for name, text := range now {
					if text != old[name] && text != wanted[name] {
						t.Errorf("%s: %s is neither the old file nor the new", fault, name)
					}
				}
				switch {
				case maps.Equal(now, old):
					outcomes["old"]++
				case maps.Equal(now, wanted):
					outcomes["new"]++
				case w.unusable != nil && w.unusable(old, now):
					outcomes["between, and unused"]++
				default:
					t.Errorf("%s: a mixed state of %v", fault, slices.Sorted(maps.Keys(now)))
				}
				if succeed(t, dir, w.args); !maps.Equal(stateOf(t, dir), wanted) {
					t.Errorf("%s: the next run does not mend it", fault)
				}
			}

			for range *kills {
				dir, delay := copyOf(t, prepared), rand.N(lifetime)
				command := inShell(dir, "exec neuralis "+w.args)
				if err := command.Start(); err != nil {
					t.Fatal(err)
				}
				time.Sleep(delay)
				_, _ = command.Process.Kill(), command.Wait() // it may have ended already
				judge(fmt.Sprint("killed after ", delay), dir)
			}

			// A limit on the size of files, in KiB, is a stand-in for a full disk.
			for _, limit := range []string{"0", "8"} {
				dir := copyOf(t, prepared)
				command := inShell(dir, "ulimit -f "+limit+"; exec neuralis "+w.args)
				if out, _ := command.CombinedOutput(); command.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), "file too large") {
					t.Errorf("with no room, the status is %d, and it prints %s", command.ProcessState.ExitCode(), out)
				}
				judge("no room past "+limit+" KiB", dir)
			}
			t.Log(outcomes)
		})
	}
}
