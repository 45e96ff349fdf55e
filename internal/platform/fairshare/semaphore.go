// Package fairshare divides a capacity among keys, such as callers, so that no key can exhaust it.
package fairshare

import (
	"context"
	"math"
	"sync"

	"golang.org/x/sync/semaphore"
)

// Unlimited is the capacity of a Semaphore that limits only each key.
const Unlimited = math.MaxInt64

// Semaphore is a weighted FIFO semaphore with a second limit for each key. A call over its key's limit
// waits in that key's own queue, so one key's backlog never delays another key.
type Semaphore[K comparable] struct {
	total       *semaphore.Weighted
	keyCapacity int64

	mu     sync.Mutex
	shares map[K]*share
}

type share struct {
	*semaphore.Weighted
	// demand is the weight that is held or awaited. The share is deleted when it reaches 0.
	demand int64
}

// NewSemaphore returns a Semaphore of capacity units, of which one key may hold keyCapacity.
func NewSemaphore[K comparable](capacity, keyCapacity int64) *Semaphore[K] {
	return &Semaphore[K]{total: semaphore.NewWeighted(capacity), keyCapacity: keyCapacity, shares: map[K]*share{}}
}

// Acquire waits until key holds weight more units, or returns ctx's error. weight must be positive.
func (s *Semaphore[K]) Acquire(ctx context.Context, key K, weight int64) error {
	if !s.acquireBoth(key, weight, func(level *semaphore.Weighted) bool { return level.Acquire(ctx, weight) == nil }) {
		return ctx.Err()
	}
	return nil
}

// TryAcquire is Acquire that returns false instead of waiting.
func (s *Semaphore[K]) TryAcquire(key K, weight int64) bool {
	return s.acquireBoth(key, weight, func(level *semaphore.Weighted) bool { return level.TryAcquire(weight) })
}

func (s *Semaphore[K]) acquireBoth(key K, weight int64, acquire func(*semaphore.Weighted) bool) bool {
	if keyShare := s.addDemand(key, weight); acquire(keyShare) {
		if acquire(s.total) {
			return true
		}
		keyShare.Release(weight)
	}
	s.addDemand(key, -weight)
	return false
}

// Release returns weight units that key holds.
func (s *Semaphore[K]) Release(key K, weight int64) {
	s.total.Release(weight)
	s.addDemand(key, -weight).Release(weight)
}

func (s *Semaphore[K]) addDemand(key K, delta int64) *semaphore.Weighted {
	s.mu.Lock()
	defer s.mu.Unlock()
	keyShare := s.shares[key]
	if keyShare == nil {
		keyShare = &share{Weighted: semaphore.NewWeighted(s.keyCapacity)}
		s.shares[key] = keyShare
	}
	if keyShare.demand += delta; keyShare.demand == 0 {
		delete(s.shares, key)
	}
	return keyShare.Weighted
}
