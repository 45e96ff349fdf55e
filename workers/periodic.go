package workers

import (
	"context"
	"log/slog"
	"time"

	"luckyday/internal/platform/journal"
)

// journalPollInterval also determines how many events one batch accumulates under load.
const journalPollInterval = 400 * time.Millisecond

// NewPeriodicLoop returns a loop that runs task immediately, and again interval after each run ends. Every
// worker runs the loop, so task must be safe to run concurrently with itself.
func NewPeriodicLoop(log *slog.Logger, name string, interval time.Duration, task func(context.Context) error) func(context.Context) {
	return func(ctx context.Context) {
		for wasFailing := false; ctx.Err() == nil; sleepContext(ctx, interval) {
			err := task(ctx)
			// Log only the first of consecutive failures, unless interval is at least a minute.
			if err != nil && ctx.Err() == nil && (!wasFailing || interval >= time.Minute) {
				log.Error("background task failed and will be retried", "task", name, "error", err)
			}
			wasFailing = err != nil
		}
	}
}

// NewJournalLoop returns the loop that delivers pending journal events to consumers.
func NewJournalLoop(log *slog.Logger, processor *journal.Processor) func(context.Context) {
	return NewPeriodicLoop(log, "consume journal events", journalPollInterval, processor.ConsumePendingEvents)
}

func sleepContext(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}
