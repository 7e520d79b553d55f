package trial

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"neuralis/internal/process"
)

// A Python is an interpreter, and the way to start it.
type Python struct {
	command []string
}

// installation is what Python says of itself.
type installation struct {
	Executable string
	Prefixes   []string
}

const describeInstallation = `import json, sys; assert sys.version_info >= (3, 8), "Python 3.8 or later is needed"; ` +
	`print(json.dumps({"Executable": sys.executable, "Prefixes": [sys.prefix, sys.base_prefix, sys.base_exec_prefix]}))`

// FindPython locates Python on the PATH. If it is to be isolated, it also proves that bubblewrap can do that here.
func FindPython(ctx context.Context, isolated bool) (*Python, error) {
	jail, err := exec.LookPath("bwrap")
	if isolated && err != nil {
		return nil, noIsolation("bubblewrap (bwrap), which runs on Linux, is not on the PATH")
	}
	python, err := locate(ctx)
	if err != nil {
		return nil, err
	}
	// -I ignores the user's packages and PYTHON* variables; -B writes no byte code.
	interpreter := &Python{command: []string{python.Executable, "-I", "-B", "-u", "-X", "utf8"}}
	if !isolated {
		return interpreter, nil
	}
	interpreter.command = append(jailCommand(jail, python), interpreter.command...)
	if _, err := process.Run(ctx, 0, interpreter.prepare("pass")); err != nil {
		return nil, noIsolation("bubblewrap " + strings.Replace(err.Error(), ":\n", ": ", 1))
	}
	return interpreter, nil
}

func noIsolation(why string) error {
	return fmt.Errorf("cannot isolate the Python tests: %s\nInstall or repair it; or, for code that you trust with your files and network, pass --no-isolation", why)
}

// locate asks Python where it is: what the PATH holds may be a version manager's script, which needs an environment.
func locate(ctx context.Context) (installation, error) {
	err := errors.New("python3 is not on the PATH")
	for _, name := range []string{"python3", "python"} {
		path, missing := exec.LookPath(name)
		if missing != nil {
			continue
		}
		var python installation
		var output []byte
		if output, err = exec.CommandContext(ctx, path, "-I", "-c", describeInstallation).Output(); err == nil {
			if err = json.Unmarshal(output, &python); err == nil {
				return python, nil
			}
		}
		err = fmt.Errorf("%s does not work: %w", path, err)
	}
	return installation{}, fmt.Errorf("a Python tool needs Python 3.8 or later, and %w", err)
}

// jailCommand shows the tool the system's programs and libraries and Python's own, read-only, and an empty /tmp.
// It has no network, no home folder, no workspace, and no sight of other processes.
func jailCommand(bwrap string, python installation) []string {
	command := []string{
		bwrap, "--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session",
		"--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--chdir", "/tmp",
	}
	visible := []string{"/usr", "/bin", "/lib", "/lib32", "/lib64", "/nix/store", "/etc/alternatives", "/etc/ld.so.cache"}
	for _, prefix := range python.Prefixes {
		// Only these parts: a prefix can be the home folder, or a project's.
		for _, part := range []string{"bin", "lib", "lib64", "pyvenv.cfg"} {
			if path := filepath.Join(prefix, part); !strings.HasPrefix(path, "/usr/") {
				visible = append(visible, path)
			}
		}
	}
	for _, path := range visible {
		command = append(command, "--ro-bind-try", path, path)
	}
	return append(command, "--")
}

// prepare makes the command that runs a program without the user's environment.
func (i *Python) prepare(program string) *exec.Cmd {
	command := exec.Command(i.command[0], i.command[1:]...)
	command.Args = append(command.Args, "-c", program)
	command.Env = []string{}
	if runtime.GOOS == "windows" {
		command.Env = []string{"SYSTEMROOT=" + os.Getenv("SYSTEMROOT")} // Python cannot start without it
	}
	return command
}
