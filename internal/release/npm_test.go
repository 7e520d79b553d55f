//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"neuralis/internal/testenv"
)

const testVersion = "1.2.3-SNAPSHOT-0abc"

// standInBinary runs its first argument as a shell script.
const standInBinary = "#!/bin/sh\nscript=$1; shift; eval \"$script\"\n"

func TestEachTargetHasAnNPMPackage(t *testing.T) {
	line := regexp.MustCompile(`targets: \[(.*)\]`).FindStringSubmatch(testenv.Read(t, testenv.Root(), ".goreleaser.yaml"))
	targets := slices.Sorted(strings.SplitSeq(line[1], ", "))
	if packaged := slices.Sorted(maps.Keys(platforms)); !slices.Equal(targets, packaged) {
		t.Errorf("built: %v, packaged: %v", targets, packaged)
	}
}

// standInRegistry serves a folder's tarballs as npm's registry would.
func standInRegistry(t *testing.T, tarballs string) string {
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	mux.Handle("/files/", http.StripPrefix("/files/", http.FileServer(http.Dir(tarballs))))
	entries, err := os.ReadDir(tarballs)
	testenv.Must(t, err)
	packuments := map[string]any{}
	for _, entry := range entries {
		text, err := exec.Command("tar", "-xzOf", filepath.Join(tarballs, entry.Name()), "package/package.json").Output()
		testenv.Must(t, err)
		var manifest map[string]any
		testenv.Must(t, json.Unmarshal(text, &manifest))
		if manifest["scripts"] != nil {
			t.Errorf("%s has scripts", entry.Name())
		}
		manifest["dist"] = map[string]string{"tarball": server.URL + "/files/" + entry.Name()}
		packuments[fmt.Sprint("/", manifest["name"])] = map[string]any{
			"name": manifest["name"], "dist-tags": map[string]string{"latest": testVersion}, "versions": map[string]any{testVersion: manifest},
		}
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if packument, ok := packuments[r.URL.Path]; ok {
			_ = json.NewEncoder(w).Encode(packument)
		} else {
			http.NotFound(w, r)
		}
	})
	return server.URL
}

func namesIn(t *testing.T, path ...string) string {
	entries, err := os.ReadDir(filepath.Join(path...))
	testenv.Must(t, err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return strings.Join(names, " ")
}

func TestSlowNPMPackages(t *testing.T) {
	t.Chdir(testenv.Root())
	t.Setenv("npm_config_cache", t.TempDir())
	t.Setenv("npm_config_update_notifier", "false")
	native := runtime.GOOS + "_" + runtime.GOARCH
	inputs, tarballs := testenv.Dir(t, map[string]string{"binary": standInBinary, "licences": "Theirs"}), t.TempDir()
	testenv.Must(t, packLauncher(testVersion, tarballs))
	for _, target := range []string{native, "windows_arm64"} {
		testenv.Must(t, packPlatform(testVersion, target, filepath.Join(inputs, "binary"), filepath.Join(inputs, "licences"), tarballs))
	}
	project := testenv.Dir(t, map[string]string{"package.json": "{}"})
	testenv.Must(t, runIn(project, "npm", "install", "neuralis-author", "--no-audit", "--registry", standInRegistry(t, tarballs)))
	modules := filepath.Join(project, "node_modules")
	launcher, installed := filepath.Join(modules, ".bin", "neuralis-author"), filepath.Join(modules, platforms[native].packageName())

	t.Run("npm installs one command and this machine's binary, with licences", func(t *testing.T) {
		for folder, want := range map[string]string{
			filepath.Dir(launcher):                    "neuralis-author",
			filepath.Dir(installed):                   filepath.Base(installed),
			installed:                                 "LICENSE THIRD_PARTY_LICENSES.txt bin package.json",
			filepath.Join(modules, "neuralis-author"): "LICENSE README.md bin package.json",
		} {
			if got := namesIn(t, folder); got != want {
				t.Errorf("%s holds %s, want %s", folder, got, want)
			}
		}
	})

	t.Run("arguments, streams and the status pass through", func(t *testing.T) {
		var stdout, stderr strings.Builder
		cmd := exec.Command(launcher, `cat; printf '[%s]' "$NEURALIS_LAUNCHER" "$@" >&2; exit 7`, "", "--version", `a "b" $c`)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader("\x00\xff\r\n"), &stdout, &stderr
		_ = cmd.Run()
		if cmd.ProcessState.ExitCode() != 7 || stdout.String() != "\x00\xff\r\n" || stderr.String() != `[npm][][--version][a "b" $c]` {
			t.Errorf("%v, stdout %q, stderr %q", cmd.ProcessState, &stdout, &stderr)
		}
	})

	t.Run("a signal reaches the binary, which chooses the status", func(t *testing.T) {
		for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
			cmd := exec.Command(launcher, fmt.Sprintf(`trap 'kill $!; exit 42' %d; sleep 30 & echo ready; wait`, signal))
			stdout, err := cmd.StdoutPipe()
			testenv.Must(t, err)
			testenv.Must(t, cmd.Start())
			_, err = bufio.NewReader(stdout).ReadString('\n')
			testenv.Must(t, err)
			testenv.Must(t, cmd.Process.Signal(signal))
			if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 42 {
				t.Errorf("%v: %v", signal, cmd.ProcessState)
			}
		}
	})

	t.Run("the signal that ends the binary ends the launcher", func(t *testing.T) {
		for signal, want := range map[string]string{"TERM": "signal: terminated", "KILL": "signal: killed", "PIPE": "exit status 141"} {
			if err := exec.Command(launcher, "kill -"+signal+" $$").Run(); fmt.Sprint(err) != want {
				t.Errorf("%s: got %v, want %s", signal, err, want)
			}
		}
	})

	t.Run("a binary that is broken or missing is named", func(t *testing.T) {
		binary := filepath.Join(installed, "bin", "neuralis-author")
		fails := func(want string) {
			cmd := exec.Command(launcher, "true")
			if printed, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !strings.HasPrefix(string(printed), want) {
				t.Errorf("%v: %s", cmd.ProcessState, printed)
			}
		}
		testenv.Must(t, os.Chmod(binary, 0o644))
		fails("error: cannot run " + binary)
		testenv.Must(t, os.RemoveAll(installed))
		fails("error: " + platforms[native].packageName() + ", which holds the binary, is not installed")
	})
}
