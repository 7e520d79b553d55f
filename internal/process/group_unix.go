//go:build unix

package process

import (
	"os/exec"
	"runtime"
	"syscall"
)

// RunGroup runs cmd in a process group of its own, and ends the whole group
// when cmd exits or its context is done.
func RunGroup(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	endWithParent(cmd.SysProcAttr)
	runtime.LockOSThread() // to Linux, the parent is the thread that started the child
	defer runtime.UnlockOSThread()
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if err := cmd.Start(); err != nil {
		return err
	}
	defer func() { _ = cmd.Cancel() }()
	return cmd.Wait()
}
