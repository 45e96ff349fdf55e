package db

import (
	"cmp"
	"context"
	"iter"

	"github.com/jackc/pgx/v5"
)

// RunPipelined calls steps, and sends the first QueryRows of each in one round trip, together with the queued
// statements. It returns the first error. Those queries execute in the order of steps, so a step that takes a lock
// must take it with its first statement. Steps never run concurrently.
func (t *Tx) RunPipelined(steps ...func(Querier) error) error {
	if len(steps) == 0 {
		return nil
	}
	// The last step has nothing to wait for. Each of the others is a coroutine that is suspended at its query.
	earlierSteps, lastStep := steps[:len(steps)-1], steps[len(steps)-1]
	errs, resumes := make([]error, len(steps)), make([]func() (struct{}, bool), len(earlierSteps))
	for i, step := range earlierSteps {
		resume, stop := iter.Pull(func(yield func(struct{}) bool) {
			errs[i] = step(pipelinedQuerier{t, func() { yield(struct{}{}) }})
		})
		defer stop()
		resumes[i] = resume
		resume()
	}
	errs[len(earlierSteps)] = lastStep(pipelinedQuerier{t, func() {}})
	for _, resume := range resumes {
		for isSuspended := true; isSuspended; {
			_, isSuspended = resume()
		}
	}
	return cmp.Or(errs...)
}

type pipelinedQuerier struct {
	*Tx
	suspend func()
}

func (q pipelinedQuerier) readRows(ctx context.Context, read func(pgx.Rows) error, query string, args []any) error {
	q.Queue(query, args...).Query(read)
	q.suspend()
	return q.Flush(ctx)
}
