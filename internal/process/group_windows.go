package process

import (
	"os/exec"
	"strconv"
)

// RunGroup runs cmd, and ends it with all its descendants when its context is done.
func RunGroup(cmd *exec.Cmd) error {
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
	return cmd.Run()
}
