package local

import "syscall"

// setParentDeathSignal configures a clean shutdown of PostgreSQL when this process exits or is killed.
func setParentDeathSignal(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGINT }
