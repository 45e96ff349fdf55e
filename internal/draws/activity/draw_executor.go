package activity

import (
	"context"
	"fmt"
	"time"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/beacon"
	"luckyday/internal/platform/outbox"
	"luckyday/internal/platform/sampling"
)

const (
	drawJobName = "draw"
	// A draw that waits for an earlier draw, or for the beacon, polls at an interval within these bounds.
	minPollInterval = 250 * time.Millisecond
	maxPollInterval = time.Second
	// beaconGracePeriod allows for relay latency before a round is reported as late.
	beaconGracePeriod = 5 * time.Second
)

// drawJob is the payload of the job that executes a draw.
type drawJob struct {
	DrawID int64 `json:"draw,string"`
}

// DrawExecutor is the job handler that selects and stores the winners of queued draws.
type DrawExecutor struct {
	store    *Store
	importer *Importer
	beacon   *beacon.Network
	jobs     outbox.Kind[drawJob]
	pools    poolCache
}

// NewDrawExecutor returns a DrawExecutor and registers its job kind with jobOutbox.
func NewDrawExecutor(store *Store, importer *Importer, jobOutbox *outbox.Outbox, network *beacon.Network) *DrawExecutor {
	e := &DrawExecutor{store: store, importer: importer, beacon: network}
	e.jobs = outbox.RegisterKind(jobOutbox, outbox.Spec[drawJob]{
		Name: drawJobName, Queue: outbox.Draws, Handle: e.handleJob, OnDeadLetter: e.markFailed, OnReplay: e.resumeFailedDraw,
	})
	return e
}

// handleJob advances the activity's oldest unfinished draw until the job's draw is finished. A redelivered job
// has no effect.
func (e *DrawExecutor) handleJob(ctx context.Context, job drawJob) error {
	var round *beacon.Round
	var roundFetchedFor Draw
	for {
		var jobDraw, headDraw *Draw
		_, err := e.store.updateWithLockBy(ctx, byDrawID, job.DrawID, func(tx *db.Tx, a *Activity) error {
			if jobDraw = a.findPendingDraw(job.DrawID); jobDraw == nil || jobDraw.Status == DrawStatusFailed || jobDraw.Status == DrawStatusScheduled {
				return nil
			}
			switch headDraw = a.PendingDraws[0]; {
			case headDraw.Status == DrawStatusFailed:
				return e.setWaitReason(ctx, tx, jobDraw, "An earlier draw has failed. Retry or cancel it.")
			case headDraw.needsPoolImport():
				return nil
			case headDraw.Method != sampling.Drand:
				return e.commitDraw(ctx, tx, headDraw, nil)
			case headDraw.ID != roundFetchedFor.ID || headDraw.Status != roundFetchedFor.Status:
				return nil
			case headDraw.Status == DrawStatusQueued:
				return e.commitDraw(ctx, tx, headDraw, round)
			}
			return e.revealDraw(ctx, tx, headDraw, round)
		})
		switch {
		case apperror.HasCode(err, apperror.NotFound) || err == nil && (headDraw == nil || jobDraw.Activity.findPendingDraw(jobDraw.ID) == nil):
			return nil
		case headDraw != nil && headDraw != jobDraw && (err != nil || headDraw.Status == DrawStatusFailed || headDraw.needsPoolImport() || headDraw.Method == sampling.Drand):
			// The earlier draw's job handles its failures, imports its pool and fetches its beacon rounds.
			return outbox.NewRescheduleError(time.Now().Add(maxPollInterval))
		case err != nil:
			return err
		case headDraw.needsPoolImport():
			if err := e.importer.importPool(ctx, jobDraw); err != nil {
				return err
			}
		case headDraw.Method == sampling.Drand:
			// No lock is held during the beacon request.
			if round, err = e.fetchBeaconRound(ctx, jobDraw); err != nil {
				return err
			}
			roundFetchedFor = *jobDraw
		}
	}
}

// fetchBeaconRound fetches the latest round for a queued draw, or the manifest's round for a committed draw.
// If the round is unavailable, it stores the reason on the draw and returns an error that reschedules the job.
func (e *DrawExecutor) fetchBeaconRound(ctx context.Context, draw *Draw) (round *beacon.Round, err error) {
	retryDelay, reason := maxPollInterval, ""
	if draw.Status == DrawStatusQueued {
		round, err = e.beacon.FetchLatestRound(ctx)
		reason = fmt.Sprintf("Waiting for the drand beacon: %v. The draw can be cancelled.", err)
	} else {
		var manifest sampling.Record
		if err := e.store.db.QueryRow(ctx, `SELECT body FROM draw_record WHERE hash = $1`, draw.ManifestHash).Scan(&manifest); err != nil {
			return nil, fmt.Errorf("load manifest of draw %d: %w", draw.ID, err)
		}
		round, err = e.beacon.FetchRound(ctx, manifest.Beacon, manifest.Round)
		if untilDue := time.Until(*draw.BeaconDueAt); untilDue > -beaconGracePeriod {
			retryDelay = min(max(untilDue, minPollInterval), maxPollInterval)
		} else {
			reason = fmt.Sprintf("Waiting for round %d of the drand beacon: %v.", manifest.Round, err)
		}
	}
	if err == nil {
		return round, nil
	}
	if reason != "" && ctx.Err() == nil {
		if _, err := e.store.updateDraw(ctx, draw.ID, func(tx *db.Tx, currentSettings *Draw) error {
			if currentSettings.Status != draw.Status {
				return nil
			}
			return e.setWaitReason(ctx, tx, currentSettings, reason)
		}); err != nil {
			return nil, err
		}
	}
	return nil, outbox.NewRescheduleError(time.Now().Add(retryDelay))
}

// setWaitReason stores the reason why draw is waiting, and publishes it if it changed.
func (e *DrawExecutor) setWaitReason(ctx context.Context, tx *db.Tx, draw *Draw, reason string) error {
	if draw.Reason == nil || *draw.Reason != reason {
		draw.Reason = &reason
		draw.save(tx)
		e.store.publishThrottledChange(ctx, tx, draw.Activity)
	}
	return nil
}

// lockPendingDraw locks the activity of job's draw and returns the draw, or nil if it is finished.
func (e *DrawExecutor) lockPendingDraw(ctx context.Context, tx *db.Tx, job drawJob) (*Draw, error) {
	a, err := e.store.lockBy(ctx, tx, byDrawID, job.DrawID)
	if apperror.HasCode(err, apperror.NotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return a.findPendingDraw(job.DrawID), nil
}

// markFailed marks the draw of a dead-lettered job as failed. It omits the job's error, because boards are
// public.
func (e *DrawExecutor) markFailed(ctx context.Context, tx *db.Tx, job drawJob, _ string) error {
	draw, err := e.lockPendingDraw(ctx, tx, job)
	if draw == nil || draw.Status == DrawStatusFailed || draw.Status == DrawStatusScheduled {
		return err
	}
	draw.Status, draw.Reason = DrawStatusFailed, new("The draw failed on the server and can be retried. Its dead letter has the cause.")
	draw.save(tx)
	draw.Activity.stageRolling = false
	e.store.publishBoardEvent(ctx, tx, draw.Activity, boardEventRow{Kind: EventDrawFailed, DrawID: &draw.ID})
	return nil
}

func (e *DrawExecutor) resumeFailedDraw(ctx context.Context, tx *db.Tx, job drawJob) error {
	draw, err := e.lockPendingDraw(ctx, tx, job)
	if err != nil {
		return err
	}
	if draw == nil {
		return outbox.ErrObsolete
	}
	if draw.Status == DrawStatusFailed {
		draw.requeue(tx)
		e.store.publishBoardEvent(ctx, tx, draw.Activity, boardEventRow{Kind: EventBoardChanged})
	}
	return nil
}

func (d *Draw) requeue(tx *db.Tx) {
	d.Status, d.Reason = DrawStatusQueued, nil
	if d.ManifestHash != nil {
		d.Status = DrawStatusCommitted
	}
	d.save(tx)
}
