package rig

import (
	"slices"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// Linux reports the CPU of exited children in hundredths of a second.
const clockTick = 10 * time.Millisecond

// ProcessTree is the id of a process, and stands for it and all its descendants.
type ProcessTree int

// ReadCPUTime returns the CPU time that the trees have used so far, in user and kernel mode. A process in
// two of them counts once.
func ReadCPUTime(trees ...ProcessTree) (time.Duration, error) {
	processes, err := procfs.AllProcs()
	if err != nil {
		return 0, err
	}
	stats := map[int]procfs.ProcStat{}
	for _, process := range processes {
		if stat, err := process.Stat(); err == nil { // Otherwise it has just exited.
			stats[stat.PID] = stat
		}
	}
	var used time.Duration
	for pid, stat := range stats {
		for ancestor := pid; ancestor > 1; ancestor = stats[ancestor].PPID {
			if slices.Contains(trees, ProcessTree(ancestor)) {
				used += readProcessCPUTime(pid) + clockTick*time.Duration(stat.CUTime+stat.CSTime)
				break
			}
		}
	}
	return used, nil
}

// readProcessCPUTime reads a process's CPU clock, which counts nanoseconds. It is 0 once the process has exited.
func readProcessCPUTime(pid int) time.Duration {
	const schedulerClock = 2 // The clock's id is built as clock_getcpuclockid(3) builds it.
	var used unix.Timespec
	if err := unix.ClockGettime(int32(^pid<<3|schedulerClock), &used); err != nil {
		return 0
	}
	return time.Duration(used.Nano())
}

// ReadMemory returns the current and peak resident set size of the root process, in bytes.
func (t ProcessTree) ReadMemory() (current, peak uint64, err error) {
	process, err := procfs.NewProc(int(t))
	if err != nil {
		return 0, 0, err
	}
	status, err := process.NewStatus()
	return status.VmRSS, status.VmHWM, err
}
