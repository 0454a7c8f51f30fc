package child

import "syscall"

// attributes has the kernel end a provider with the wrapper, in case the watchdog is killed too.
func attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
