package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// A bench is one run. After its first error, it measures nothing more.
type bench struct {
	home     string // the bench folder
	scratch  string // below home, so that packages in it find its node_modules
	neuralis string
	edits    int
	err      error

	comparisons []comparison
	growth      []growth
}

func setUp() (*bench, error) {
	home, err := filepath.Abs("bench")
	if err != nil {
		return nil, err
	}
	for program, from := range map[string]string{"wat2wasm": "WABT", "npm": "Node.js"} {
		if _, err := exec.LookPath(program); err != nil {
			return nil, fmt.Errorf("%s, from %s, must be on the PATH", program, from)
		}
	}
	scratch, err := os.MkdirTemp(home, ".scratch-")
	if err != nil {
		return nil, fmt.Errorf("run this from the repository's root: %w", err)
	}
	b := &bench{home: home, scratch: scratch, neuralis: filepath.Join(scratch, "neuralis.exe")}
	fmt.Fprintln(os.Stderr, "installing the peers, and building neuralis")
	b.output(home, "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
	b.check(os.Setenv("CGO_ENABLED", "0"))
	b.output(filepath.Dir(home), "go", "build", "-trimpath", "-o", b.neuralis, "./cmd/neuralis")
	b.check(os.Setenv("NEURALIS_ENGINE", b.module("quickjs-wasi", "quickjs.wasm")))
	b.check(os.Setenv("NEURALIS_CACHE", filepath.Join(scratch, "cache")))
	if b.err != nil {
		return nil, errors.Join(b.err, os.RemoveAll(scratch))
	}
	return b, nil
}

func (b *bench) check(err error) {
	if b.err == nil {
		b.err = err
	}
}

// module is the path of a file that npm installed.
func (b *bench) module(path ...string) string {
	return filepath.Join(b.home, "node_modules", filepath.Join(path...))
}

// esbuild is the native binary, without the Node script in front of it.
func (b *bench) esbuild() string {
	found, _ := filepath.Glob(b.module("@esbuild", "*", "bin", "esbuild"))
	if len(found) == 0 {
		b.check(errors.New("npm installed no esbuild binary for this system"))
		return ""
	}
	return found[0]
}

func (b *bench) output(dir string, words ...string) string {
	if b.err != nil {
		return ""
	}
	command := exec.Command(words[0], words[1:]...)
	command.Dir = dir
	out, err := command.CombinedOutput()
	if err != nil {
		b.check(fmt.Errorf("%s: %w\n%s", strings.Join(words, " "), err, out))
	}
	return strings.TrimSpace(string(out))
}

// machine words the hardware and the versions.
func (b *bench) machine() string {
	processor := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	if _, rest, found := strings.Cut(string(info), "model name\t: "); found {
		processor, _, _ = strings.Cut(rest, "\n")
	}
	versions := "Node " + b.output("", "node", "--version")
	if hasExtismJS() { // most of its time is Binaryen's
		versions += ", " + b.output("", "extism-js", "--version") + ", " + b.output("", "wasm-opt", "--version")
	}
	return fmt.Sprintf("%d cores of %s, %s, %s, %s.", runtime.NumCPU(), processor, runtime.GOOS, runtime.Version(), versions)
}
