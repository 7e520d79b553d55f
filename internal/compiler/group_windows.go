package compiler

import (
	"os/exec"
	"strconv"
)

// runInGroup runs cmd, and ends it with all its descendants when its context is done.
func runInGroup(cmd *exec.Cmd) error {
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
	return cmd.Run()
}
