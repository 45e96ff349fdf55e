//go:build unix

package faults_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"syscall"
	"time"

	"luckyday/internal/testutil/servertest"
)

// minFaultInterval is the minimum time between the starts of two faults. Faults last longer, so they overlap.
const minFaultInterval = 1500 * time.Millisecond

// fault disrupts a target and then restores it. targetMu serializes the faults of one target.
type fault struct {
	name     string
	targetMu *sync.Mutex
	inject   func(random *rand.Rand) error
}

// injectFaults injects count faults in shuffled order, spread evenly over minOperations operations, and
// returns the count for each fault name. No fault repeats until every fault has been injected.
func injectFaults(s *site, count int, minOperations int64) map[string]int {
	faults, shuffler, countByName := s.listFaults(), newRandom(shuffleStream, 0), map[string]int{}
	var injections sync.WaitGroup
	defer injections.Wait()
	for i := range count {
		if i%len(faults) == 0 {
			shuffler.Shuffle(len(faults), func(a, b int) { faults[a], faults[b] = faults[b], faults[a] })
		}
		sleepContext(s.ctx, minFaultInterval)
		for s.completedCount.Load() < minOperations*int64(i+1)/int64(count) && s.ctx.Err() == nil {
			sleepContext(s.ctx, 20*time.Millisecond)
		}
		fault := faults[i%len(faults)]
		countByName[fault.name]++
		injections.Go(func() {
			fault.targetMu.Lock()
			defer fault.targetMu.Unlock()
			if s.ctx.Err() != nil {
				return
			}
			s.t.Logf("%s fault %d, after %d operations: %s", time.Now().Format(time.TimeOnly), i+1, s.completedCount.Load(), fault.name)
			if err := fault.inject(newRandom(faultStream, i)); err != nil {
				s.abort(fmt.Errorf("%s: %w", fault.name, err))
			}
		})
	}
	return countByName
}

func (s *site) listFaults() []fault {
	var postgres, redis, kafka, providers sync.Mutex
	faults := []fault{
		{"restart PostgreSQL", &postgres, s.newRestartFault("stop", "postgres")},
		{"kill PostgreSQL", &postgres, s.newRestartFault("kill", "postgres")},
		{"restart Redis", &redis, s.newRestartFault("stop", "redis")},
		{"wipe Redis", &redis, s.newRestartFault("wipe", "redis")},
		{"stall Redis", &redis, s.newProxyFault((*servertest.Proxy).Pause, s.redisProxy)},
		{"cut Redis", &redis, s.newProxyFault((*servertest.Proxy).Disconnect, s.redisProxy)},
		{"kill Kafka", &kafka, s.newRestartFault("kill", "kafka")},
		{"wipe Kafka", &kafka, s.newRestartFault("wipe", "kafka")},
		{"stall Kafka", &kafka, s.newProxyFault((*servertest.Proxy).Pause, s.kafkaProxy)},
		{"cut Kafka", &kafka, s.newProxyFault((*servertest.Proxy).Disconnect, s.kafkaProxy)},
		{"redeliver jobs out of order", &kafka, s.redeliverJobs},
		{"write poison messages", &kafka, s.writePoisonMessages},
		{"stall and cut the providers", &providers, s.newProxyFault(s.stallThenCut, s.providers.smtpProxy, s.providers.httpProxy)},
	}
	for i, inst := range s.listInstances() {
		var process, proxy sync.Mutex
		faults = append(faults,
			fault{"kill " + inst.name, &process, s.newSignalFault(inst, syscall.SIGKILL)},
			fault{"stall and cut PostgreSQL for " + inst.name, &proxy, s.newProxyFault(s.stallThenCut, inst.postgresProxy)})
		if i%2 == 0 {
			faults = append(faults, fault{"suspend " + inst.name, &process, s.newSuspendFault(inst)})
		} else {
			faults = append(faults, fault{"stop " + inst.name, &process, s.newSignalFault(inst, syscall.SIGTERM)})
		}
	}
	return faults
}

func (s *site) newRestartFault(command, service string) func(*rand.Rand) error {
	return func(*rand.Rand) error {
		return errors.Join(s.services.runScript(s.ctx, command, service), s.services.runScript(s.ctx, "start", service))
	}
}

func (s *site) newProxyFault(disrupt func(*servertest.Proxy), proxies ...*servertest.Proxy) func(*rand.Rand) error {
	return func(random *rand.Rand) error {
		for _, proxy := range proxies {
			disrupt(proxy)
			sleepContext(s.ctx, pickDuration(random, 100*time.Millisecond, 3*time.Second))
			proxy.Resume()
		}
		return nil
	}
}

// stallThenCut discards in-flight data, such as the response to a COMMIT.
func (s *site) stallThenCut(proxy *servertest.Proxy) {
	proxy.Pause()
	sleepContext(s.ctx, time.Second)
	proxy.Disconnect()
}

func (s *site) newSignalFault(inst *instance, signal syscall.Signal) func(*rand.Rand) error {
	return func(random *rand.Rand) error {
		if err := inst.stop(signal); err != nil {
			return err
		}
		sleepContext(s.ctx, pickDuration(random, 0, 2*time.Second))
		return inst.start(s.ctx)
	}
}

// newSuspendFault suspends inst for longer than a draw job's lease, so that a worker resumes with jobs
// that another worker has since claimed.
func (s *site) newSuspendFault(inst *instance) func(*rand.Rand) error {
	return func(random *rand.Rand) error {
		err := inst.process.Signal(syscall.SIGSTOP)
		sleepContext(s.ctx, pickDuration(random, 3*time.Second, 5*time.Second))
		return errors.Join(err, inst.process.Signal(syscall.SIGCONT))
	}
}
