//go:build unix && !linux

package local

import "syscall"

// setParentDeathSignal is a no-op outside Linux. The next start stops an orphaned PostgreSQL.
func setParentDeathSignal(*syscall.SysProcAttr) {}
