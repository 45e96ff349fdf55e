package workers

import "context"

// wakeSignal wakes one waiting loop. Notifications sent while the loop is busy are coalesced.
type wakeSignal chan struct{}

func newWakeSignal() wakeSignal { return make(wakeSignal, 1) }

func (s wakeSignal) notifyWaiter() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// awaitSignal blocks until s is notified or ctx is canceled. It returns false if ctx is canceled.
func (s wakeSignal) awaitSignal(ctx context.Context) bool {
	select {
	case <-ctx.Done():
	case <-s:
	}
	return ctx.Err() == nil
}
