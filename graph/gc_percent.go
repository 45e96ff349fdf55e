package graph

import (
	"runtime"
	"runtime/debug"
	"sync"
)

// A parsed file takes several times its size, and the default GOGC lets the heap grow to twice that. A request
// of largeBodyBytes or more therefore runs with largeBodyGCPercent.
const (
	largeBodyBytes     = 8 << 20
	largeBodyGCPercent = 15
)

var gcPercentOverride struct {
	sync.Mutex
	requestCount, previousPercent int
}

// lowerGCPercent applies largeBodyGCPercent to the process until every caller has called restore.
func lowerGCPercent() (restore func()) {
	override := &gcPercentOverride
	override.Lock()
	defer override.Unlock()
	if override.requestCount++; override.requestCount == 1 {
		override.previousPercent = debug.SetGCPercent(largeBodyGCPercent)
	}
	return func() {
		override.Lock()
		defer override.Unlock()
		if override.requestCount--; override.requestCount == 0 {
			debug.SetGCPercent(override.previousPercent)
		}
		go runtime.GC() // An import follows its preview, and would otherwise start on top of that garbage.
	}
}
