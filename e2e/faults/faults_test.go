//go:build unix

// Package faults_test injects faults into a site under load, then checks that no write was lost or
// applied twice. docs/fault-suite.md describes the suite.
package faults_test

import (
	"context"
	"flag"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

var (
	faultCount     = flag.Int("faults", 0, "number of faults to inject; 0 skips the tests that start a Kafka broker")
	operationCount = flag.Int64("operations", 20_000, "minimum number of operations to spread the faults over")
	seed           = flag.Uint64("seed", 1, "random seed for the operations, the faults and their durations")
)

func TestNoWriteIsLostOrAppliedTwice(t *testing.T) {
	s := startSite(t)
	// With a million operations, each day's pool is large enough to be inserted by two transactions.
	members := newMemberWorkload(s, max(2000, int(*operationCount/40)))
	drawWorkloads := createDrawWorkloads(s, members)
	s.waitForKafkaReady()

	start := time.Now()
	loadCtx, stopLoad := context.WithCancel(s.ctx)
	defer stopLoad()
	var load sync.WaitGroup
	load.Go(func() { members.run(loadCtx) })
	for _, workload := range drawWorkloads {
		workload.startHosts(loadCtx, &load)
	}
	injected := injectFaults(s, *faultCount, *operationCount)
	stopLoad()
	load.Wait()
	require.NoError(t, context.Cause(s.ctx))
	t.Logf("seed %d: %d operations in %v, of which %d were retried; %d faults: %v",
		*seed, s.completedCount.Load(), time.Since(start).Round(time.Second), s.retriedCount.Load(), *faultCount, injected)

	s.waitForKafkaReady()
	members.waitForPromotions()
	fixture.WaitUntilIdle(t, s.db)
	checkInvariants(s, members, drawWorkloads)
}

// newRandom returns an independent generator for each stream and index, so that goroutine scheduling
// does not affect the values.
func newRandom(stream, index int) *rand.Rand {
	return rand.New(rand.NewPCG(*seed, uint64(stream)<<32|uint64(index)))
}

const (
	memberStream = iota
	hostStream
	shuffleStream
	faultStream
)

func pickDuration(random *rand.Rand, minimum, maximum time.Duration) time.Duration {
	return minimum + time.Duration(random.Int64N(int64(maximum-minimum)))
}

// sleepContext sleeps for duration, and returns false if ctx is done.
func sleepContext(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
	return ctx.Err() == nil
}
