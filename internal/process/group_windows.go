package process

import (
	"context"
	"os/exec"
	"strconv"
)

// runGroup runs cmd, and ends it with all its descendants when ctx is done.
func runGroup(ctx context.Context, cmd *exec.Cmd) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
		_ = cmd.Process.Kill() // in case there is no taskkill
	})()
	return cmd.Wait()
}
