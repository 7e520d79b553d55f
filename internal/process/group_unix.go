//go:build unix

package process

import (
	"context"
	"os/exec"
	"runtime"
	"syscall"
)

// runGroup runs cmd in a process group of its own, and ends the whole group
// when cmd exits or ctx is done.
func runGroup(ctx context.Context, cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	endWithParent(cmd.SysProcAttr)
	runtime.LockOSThread() // to Linux, the parent is the thread that started the child
	defer runtime.UnlockOSThread()
	if err := cmd.Start(); err != nil {
		return err
	}
	kill := func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	defer kill()
	defer context.AfterFunc(ctx, kill)()
	return cmd.Wait()
}
