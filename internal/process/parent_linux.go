package process

import "syscall"

// endWithParent has the system kill the child if this process is killed, since its time limit then no longer holds.
func endWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
